import textwrap
from itertools import pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st

from foveal.errors import InputError
from foveal.text.normalize import normalize
from foveal.text.segment import MAX_CHARACTERS, segment


def words(text):
    return [text[start:end] for start, end in segment(text).words]


def sentences(text):
    return [text[span.start : span.end] for span in segment(text).sentences]


def paragraphs(text):
    return [span.paragraph for span in segment(text).sentences]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("She didn’t like the half-baked plan.", "She didn’t like the half-baked plan"),
        ("She didn't like the half-baked plan.", "She didn't like the half-baked plan"),
        ("Set max_zorbs in app.toml.", "Set max_zorbs in app.toml"),
        ("Go--now—and pay $1,250.50 (by 9:30)!", "Go now and pay 1,250.50 by 9:30"),
        ("See https://example.org/a?b=c, then rest.", "See https://example.org/a?b=c then rest"),
        ("pears,plums ended.Then", "pears plums ended Then"),
        ("a cafe\u0301 of ﬁne co\u00adoks", "a cafe\u0301 of ﬁne co\u00adoks"),
        ("*** ___ ...", ""),
    ],
)
def test_words(text, expected):
    assert words(text) == expected.split()


@pytest.mark.parametrize(
    "expected",
    [
        ["Dr. Vale came at 9 a.m. on Friday.", "We ate.", "Good."],
        ["It shuts at 5 p.m.", "Then we leave."],
        ["J. R. Vale met the U.S. Navy in St. Ives.", "So did I.", "Vale left."],
        ['"Stop!" she said.', "“Why?”", "Nobody knew (or cared).", "(It was late.)"],
        ["See Fig. 3, e.g. the top row.", "It shows pears, plums, etc. in rows."],
        ["Well... maybe not.", "He waited . . .", "Nothing came."],
        ["i like dogs.", "they are nice.", "why?", "because they play"],
        ["It rose by .5 in a day.", "It fell in 1990.", "20 more fell later."],
        ["He left .", "She stayed ."],
        ["i. Open it.", "ii. Close it.", "b. Rest."],
    ],
)
def test_sentences(expected):
    assert sentences(" ".join(expected)) == expected


def test_a_learners_full_stops_and_emoji_end_sentences():
    assert sentences("It is Max.i love it.it is fat.") == ["It is Max.", "i love it.", "it is fat."]
    assert sentences("I am ten 😀 We go 🚗 home") == ["I am ten", "We go 🚗 home"]


def test_abbreviations_keep_their_words():
    assert len(words("Dr. Vale came at 9 a.m. on Friday. We ate. Good.")) == 11


PARAGRAPHS = [
    "The well-known harbour of Port Ellis lies between two hills, and Mr. Vale has kept its "
    "light since 1990. Ships from Spain and Norway call there - mostly in June. Few stay long.",
    "In winter the half-frozen bay is empty. Nobody but Vale and his two dogs, Salt and Tar, "
    "goes down to the water before noon.",
]


@pytest.mark.parametrize("width", range(20, 101, 4))
@pytest.mark.parametrize("end", ["\n", "\r\n", "\r"])
def test_hard_wrapping_changes_nothing(width, end):
    plain = "\n\n".join(PARAGRAPHS)
    wrapped = "\n\n".join(textwrap.fill(p, width) for p in PARAGRAPHS).replace("\n", end)
    assert [span[2:] for span in segment(wrapped).sentences] == [
        span[2:] for span in segment(plain).sentences
    ]


@pytest.mark.parametrize("width", [40, 56, 72])
def test_double_spacing_changes_no_sentence(width):
    wrapped = "\n".join(textwrap.fill(p, width) for p in PARAGRAPHS)
    assert segment(wrapped.replace("\n", "\n\n")).bounds == segment(wrapped).bounds


def test_items_after_blank_lines_stay_apart():
    items = ["a warm coat for the evening", "dry socks", "a map"]
    assert sentences("\n\n".join(["It is cold up there. Bring these:", *items]))[2:] == items


def test_paragraphs_one_to_a_line_stay_paragraphs():
    assert paragraphs("A harbour\n" + "\n".join(PARAGRAPHS)) == [0, 1, 1, 1, 2, 2]
    assert paragraphs("The Big Dog\nSam has a dog.\nIt is big.") == [0, 1, 2]


def test_wrapped_paragraphs_without_blank_lines():
    assert paragraphs("\n".join(textwrap.fill(p, 64) for p in PARAGRAPHS)) == [0, 0, 0, 1, 1]


@pytest.mark.parametrize(
    "lines",
    [
        ["Bring these:", "- a warm coat for the evening", "- two pairs of dry socks"],
        ["1. Open the box", "2. Take out the lamp"],
        ["i. Open it", "ii. Close it"],
        ["What do cows eat?", "a) grass", "b) fish"],
        ["apples", "brown bread", "milk"],
        ["Improved the billing system for Europe", "Managed a team of seven in Lisbon"],
    ],
)
def test_list_items_do_not_run_together(lines):
    assert paragraphs("\n".join(lines)) == list(range(len(lines)))


PIECES = [*"aZ9é'’-_.,!?\"“)… \n\r\t\u00ad\ufeff\ud800字", "Mr.", "a.m.", "The", "\n\n", "http://"]


@given(st.one_of(st.text(), st.lists(st.sampled_from(PIECES), max_size=60).map("".join)))
def test_spans_are_ordered_and_nested(text):
    found = segment(text)
    assert all(a[1] <= b[0] for a, b in pairwise(found.words))
    assert all(a.end <= b.start for a, b in pairwise(found.sentences))
    covered = [n for span in found.sentences for n in range(span.first_word, span.stop_word)]
    assert covered == list(range(len(found.words)))
    for span in found.sentences:
        assert span.start <= found.words[span.first_word][0]
        assert found.words[span.stop_word - 1][1] <= span.end <= len(text)


def test_normalize():
    assert normalize("“ﬁne”\u00a0\r\n it’s co\u00adop") == '"fine" it\'s coop'


def test_oversized_text_is_refused_with_the_limit():
    with pytest.raises(InputError, match="10,000,000"):
        segment("a" * (MAX_CHARACTERS + 1))
