import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from foveal.quality.connectives import connectives, without_connectives
from foveal.quality.cues import COUNT, FLAG, CueReader
from foveal.quality.outline import outline
from foveal.quality.words import PERSON, load_words
from foveal.text.normalize import normalize
from foveal.text.segment import segment


@pytest.fixture(scope="module")
def read():
    return CueReader(load_words()).read


@pytest.mark.parametrize(
    ("sentence", "relations", "bare"),
    [
        ("However, the tide turned.", ["contrast"], "The tide turned."),
        ('"But we must go."', ["contrast"], '"We must go."'),
        ("The tide, for example, also turned.", ["example", "addition"], "The tide turned."),
        ("First, boil the water.", ["opening"], "Boil the water."),
        ("Last year it rained.", [], "Last year it rained."),
        ("So many came and stayed.", [], "So many came and stayed."),
        ("Andrew sang.", [], "Andrew sang."),
    ],
)
def test_connectives(sentence, relations, bare):
    assert connectives(sentence) == relations
    assert without_connectives(sentence) == bare


def test_word_table_gives_lemmas_classes_and_both_spellings():
    words = load_words()
    assert [words.get(w).lemma for w in ("went", "children", "news")] == ["go", "child", "news"]
    assert words.get("teacher").kind == PERSON
    assert words.get("colour") and words.get("color") and not words.get("becuase")
    assert words.get("run").senses > 10 * words.get("glacier").senses


def test_mentions_and_slips(read):
    cues = read("the old teachers gave Ann a hard puzle ,and i left")
    assert (cues.definite, cues.indefinite, cues.names) == ({"teacher"}, {"puzle"}, {"ann"})
    assert [cues.counts[COUNT[n]] for n in ("misspelled", "lower_i", "bad_spacing")] == [1, 1, 1]
    assert cues.flags[FLAG["lower_start"]] and cues.flags[FLAG["unfinished"]]


@pytest.mark.parametrize(
    ("sentence", "points_back"),
    [
        ("She fed the cat.", True),
        ("That was all.", True),
        ("The rain stopped when it could.", False),
    ],
)
def test_only_a_pronoun_with_no_antecedent_in_its_sentence_points_back(read, sentence, points_back):
    assert read(sentence).flags[FLAG["points_back"]] == points_back


@given(st.text(max_size=80) | st.sampled_from(["And", "So, so, so", "But ſo x", "n't"]))
def test_any_sentence_has_finite_cues(read, text):
    cues = read(normalize(text))
    assert np.isfinite(cues.counts).all()
    assert cues.entities <= cues.content.keys()
    assert len(without_connectives(normalize(text)).split()) <= len(normalize(text).split())


def test_headings_are_left_out_unless_there_is_nothing_else():
    units = outline(
        segment("Owls\n\nOwls hunt mice. They fly at night.\n\nNests\n\nFew build one.")
    )
    assert [(unit.words, unit.after_heading) for unit in units] == [
        (3, True),
        (4, False),
        (3, True),
    ]
    assert len(outline(segment("Owls\n\nNests"))) == 2
