"""The shipped grammar, through the public names."""

import json
import math
from concurrent.futures import ThreadPoolExecutor

import pytest
from hypothesis import given
from hypothesis import strategies as st

import foveal
from foveal.parsing import Parser
from foveal.parsing.parser import RESTART_TOKENS
from foveal.parsing.trees import read_trees
from foveal.text.segment import segment
from foveal.training.corpora.treebanks import gum
from foveal.training.parser.evaluation import score_trees, sentence_of

PIECES = ["the", "Dr.", "dog's", "didn’t", "half-baked", "U.S.", "ran", "zorbs", "3.5", "and/or"]
PIECES += ["-LRB-", "'s", "e-mail"]
PIECES += [*" .,;\"“”'()[]—-\n\u00ad\u200b", " ", " ", " ", "..."]
texts = st.text(max_size=40) | st.lists(st.sampled_from(PIECES), max_size=25).map("".join)


def measures(units):
    return [unit[4:] for unit in units]


def test_a_plain_sentence():
    parse = foveal.parse("The dog chased a cat.")
    assert str(parse.tree) == (
        "(ROOT (S (NP (DT The) (NN dog)) (VP (VBD chased) (NP (DT a) (NN cat))) (. .)))"
    )
    assert not parse.beam_lost


@given(texts)
def test_any_text_gets_a_sound_parse(text):
    parse = foveal.parse(text)
    assert [(word.start, word.end) for word in parse.words] == segment(text).words
    for units in (parse.tokens, parse.words):
        prefix = end = 0
        for unit in units:
            assert text[unit.start : unit.end] == unit.text != ""
            assert unit.tag
            assert unit.start >= end
            assert all(map(math.isfinite, unit[4:9]))
            assert min(unit.syntactic_surprisal, unit.lexical_surprisal, unit.ambiguity) >= 0
            assert unit.surprisal == unit.syntactic_surprisal + unit.lexical_surprisal
            assert unit.prefix_log_probability == pytest.approx(prefix - unit.surprisal)
            prefix, end = unit.prefix_log_probability, unit.end
        assert not units or -prefix == pytest.approx(parse.surprisal)
    assert [tag for _, tag in parse.tree.tagged_words()] == [token.tag for token in parse.tokens]
    assert not parse.tokens or list(read_trees(str(parse.tree))) == [parse.tree]
    json.dumps(parse.to_dict(), allow_nan=False)


@given(
    st.lists(
        st.sampled_from([*PIECES[:13], "that", "he", "said,", '"go"']), min_size=1, max_size=14
    ),
    st.data(),
)
def test_no_measure_depends_on_later_words(words, data):
    start = foveal.parse(" ".join(words[: data.draw(st.integers(1, len(words)))]))
    whole = foveal.parse(" ".join(words))
    assert measures(start.tokens) == measures(whole.tokens[: len(start.tokens)])


@pytest.mark.parametrize(
    ("garden_path", "control", "word"),
    [
        (
            "The horse raced past the barn fell.",
            "The horse that was raced past the barn fell.",
            "fell",
        ),
        (
            "The woman brought the sandwich from the kitchen tripped.",
            "The woman who was brought the sandwich from the kitchen tripped.",
            "tripped",
        ),
        (
            "While the man hunted the deer ran into the woods.",
            "While the man hunted, the deer ran into the woods.",
            "ran",
        ),
        (
            "When the band played the song pleased the crowd.",
            "When the band played, the song pleased the crowd.",
            "pleased",
        ),
        (
            "The student forgot the answer was in the book.",
            "The student forgot that the answer was in the book.",
            "was",
        ),
        (
            "The editor accepted the story had been false.",
            "The editor accepted that the story had been false.",
            "had",
        ),
    ],
)
def test_garden_paths_cost_more_where_they_are_resolved(garden_path, control, word):
    misled, warned = (
        [token for token in foveal.parse(text).tokens if token.text == word][-1]
        for text in (garden_path, control)
    )
    assert misled.syntactic_surprisal > warned.syntactic_surprisal + 0.5


def test_unknown_words_pay_for_their_spelling():
    nouns = ["dog", "ferret", "blorf", "blorfenwug", "xqzjkvwpxqzjkvwp"]
    costs = [foveal.parse(f"The {noun} slept.").words[1].lexical_surprisal for noun in nouns]
    assert costs == sorted(costs)
    assert costs[2] > 25


def test_the_first_word_has_surprisal_whatever_space_is_before_it():
    plain, spaced = foveal.parse("Ferrets sleep."), foveal.parse(" Ferrets sleep.")
    assert plain.words[0].surprisal > 5
    assert measures(plain.words) == measures(spaced.words)
    assert spaced.words[0].start == 1


def test_typography_changes_nothing():
    curly = foveal.parse("She didn’t like the “half‐baked” ﬁsh—or mar\u00admalade…")
    straight = foveal.parse('She didn\'t like the "half-baked" fish--or marmalade...')
    assert measures(curly.words) == measures(straight.words)
    assert curly.words[1].tag == "VBD+RB"


def test_capitals_change_no_tree_and_an_acronym_stays_a_name():
    text = "The old dog chased a cat into the garden, and I ran."
    assert str(foveal.parse(text.upper()).tree) == str(foveal.parse(text).tree).upper()
    assert foveal.parse("A US firm won.").words[1].tag == "NNP"


def test_a_sentence_past_the_limit_is_refused():
    with pytest.raises(foveal.InputError, match="100,001 tokens"):
        foveal.parse("a " * 100_001)


def test_a_word_takes_the_punctuation_that_leans_on_it():
    parse = foveal.parse('He said, "Go (now)."')
    costs = [token.surprisal for token in parse.tokens]
    expected = [costs[0], sum(costs[1:3]), sum(costs[3:5]), sum(costs[5:])]
    assert [word.surprisal for word in parse.words] == pytest.approx(expected)


def test_an_endless_sentence_is_parsed_whole_and_flagged():
    parse = foveal.parse("Bees hum. " * 800)
    assert len(parse.words) == 1600
    assert all(math.isfinite(word.surprisal) for word in parse.words)
    assert parse.tokens[RESTART_TOKENS].beam_lost
    assert parse.beam_lost


@pytest.mark.parametrize("text", ["of the " * 200, "( " * 400, "x" * 20_000, "\ud800 a"])
@pytest.mark.parametrize("beam", [1, 30])
def test_nonsense_never_fails(text, beam):
    parse = Parser(beam=beam).parse(text)
    assert len(parse.tree.tagged_words()) == len(parse.tokens) > 0
    assert math.isfinite(parse.surprisal + parse.end_surprisal)
    assert parse.tree.height > 1


def test_a_lost_beam_is_reported_where_it_is_lost():
    parse = Parser(beam=3).parse("She wants to the , of.")
    assert parse.beam_lost
    assert not parse.tokens[0].beam_lost


def test_parse_many_is_lazy_and_threads_agree():
    sentences = ["Owls hunt mice.", "", "Rain fell on the roof all night."] * 5
    source = iter(sentences)
    first = next(foveal.parse_many(source))
    assert len(list(source)) == len(sentences) - 1
    with ThreadPoolExecutor(3) as pool:
        assert list(pool.map(foveal.parse, sentences)) == list(foveal.parse_many(sentences))
    assert first == foveal.parse(sentences[0])
    with pytest.raises(TypeError, match="use parse"):
        foveal.parse_many("Owls hunt.")


def test_accuracy_on_gum_dev(shared_data):
    gold = gum(shared_data, "dev")
    parses = Parser().parse_many(map(sentence_of, gold), tokenized=True)
    assert score_trees(zip(gold, (parse.tree for parse in parses), strict=True)).f1 > 82
