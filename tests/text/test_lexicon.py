import math

import pytest
from hypothesis import given
from hypothesis import strategies as st

from foveal.text.formulas import flesch_kincaid_grade, flesch_reading_ease
from foveal.text.lexicon import guess_syllables, load_lexicon

lexicon = load_lexicon()


@pytest.mark.parametrize(
    ("word", "count"),
    [("idea", 3), ("baked", 1), ("rhythm", 2), ("area", 3), ("half-baked", 2), ("Didn’t", 2)],
)
def test_syllables(word, count):
    assert lexicon.facts(word).syllables == count


@pytest.mark.parametrize(
    ("word", "count"), [("blick", 1), ("zorbed", 1), ("frobble", 2), ("splanted", 2), ("glave", 1)]
)
def test_syllables_of_unknown_words(word, count):
    assert guess_syllables(word) == count


def test_everyday_words_are_learned_first():
    easy, hard = lexicon.facts("dog"), lexicon.facts("jurisprudence")
    assert easy.age_of_acquisition < 5.5 < 11 < hard.age_of_acquisition
    assert easy.cefr_value < 1.5 < 4.5 < hard.cefr_value
    assert easy.concreteness > 4 > 3 > hard.concreteness
    assert easy.zipf > 5 > 3.5 > hard.zipf


@pytest.mark.parametrize(
    ("broken", "whole"),
    [("inter-\nnational", "international"), ("well-\r\n known", "well-known"), ("ﬁne", "fine")],
)
def test_spelling(broken, whole):
    assert lexicon.spelling(broken) == whole


@given(st.text(max_size=30))
def test_any_word_has_finite_facts(word):
    facts = lexicon.facts(word)
    assert all(map(math.isfinite, facts))
    assert facts.syllables >= 1


def test_formulas():
    assert flesch_kincaid_grade(100, 5, 150) == pytest.approx(9.91)
    assert flesch_reading_ease(100, 5, 150) == pytest.approx(59.635)
