import json
import math
import textwrap
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from itertools import count, islice
from multiprocessing import get_context
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

import foveal
from foveal.readability.scorer import Scorer

EXAMPLES = Path(__file__).parents[2] / "examples"
BEES = (EXAMPLES / "bees.txt").read_text()
SIMPLE_BEES = (EXAMPLES / "bees-simple.txt").read_text()
FIRST_READER = (
    "This is Tom. Tom has a dog. The dog is big. Tom has a red ball. The dog likes the ball. "
    "Run, dog, run! Tom and the dog play in the sun. They are happy."
)
STORY = (
    "When the rain stopped, Maria walked down to the harbour to see whether her father's boat had "
    "come in. The wind was still strong, and the men on the quay were pulling their nets out of "
    "the water. Nobody had seen him since the morning, but they told her not to worry. She sat "
    "on the wall and waited until it was too dark to see."
)
TREATISE = (
    "The epistemological presuppositions underlying contemporary jurisprudence have seldom been "
    "subjected to the scrutiny that their ramifications warrant. Insofar as adjudication "
    "purports to derive determinate outcomes from indeterminate precepts, it must tacitly invoke "
    "normative commitments that its own methodology disavows. Such equivocation, far from being "
    "incidental, is constitutive of the legitimacy to which the institution lays claim."
)


@pytest.fixture(scope="module", params=["default", "fast"])
def model(request):
    return request.param


@pytest.fixture(scope="module")
def score(model):
    return lambda text: foveal.score(text, model)


def test_a_first_reader_is_a1_and_grade_one_or_two(score):
    document = score(FIRST_READER)
    assert document.cefr == "A1"
    assert 1 <= document.grade < 3


@pytest.mark.parametrize(
    "form", ["{n}. {s}", "TOM: {s}", "[00:01:1{n}] SPEAKER 1: {s}", "{s} [1{n}]"]
)
def test_markers_speakers_and_times_do_not_raise_a_level(score, form):
    sentences = [sentence.text for sentence in score(FIRST_READER).sentences]
    marked = "\n".join(form.format(n=n, s=s) for n, s in enumerate(sentences, 1))
    assert score(marked).grade < score(FIRST_READER).grade + 0.8


def test_a_phonics_book_is_for_the_first_grades(score):
    assert score("Pip has a pup. The pup can dig. Tig has a cod. The cod is in a vat.").grade < 3.5


def test_levels_span_the_scales(score):
    story, treatise = score(STORY), score(TREATISE)
    assert story.cefr in ("A2", "B1")
    assert 2 <= story.grade <= 7
    assert treatise.cefr == "C2"
    assert treatise.grade >= 12


@pytest.mark.parametrize("text", [STORY, BEES])
def test_natives_read_ordinary_prose_at_200_to_300_words_a_minute(score, text):
    document = score(text)
    assert 200 <= 60 * document.word_count / document.native_seconds <= 300
    assert 1.2 < document.learner_seconds / document.native_seconds < 2


def test_short_texts_get_wider_intervals(score):
    def width(document):
        return document.grade_interval[1] - document.grade_interval[0]

    whole = score(BEES)
    nearest = min(whole.sentences, key=lambda s: abs(s.difficulty - whole.difficulty))
    assert width(score(nearest.text)) > width(whole) + 1
    assert width(score("The dog dug a deep hole.")) > 1.5


@pytest.mark.parametrize("text", [FIRST_READER, BEES, TREATISE, "The dog dug a deep hole."])
def test_repeating_a_text_changes_only_its_time(score, text):
    once, often = score(text), score("\n\n".join([text] * 6))
    assert often.cefr_value == pytest.approx(once.cefr_value, abs=0.011)
    assert often.grade_interval == pytest.approx(once.grade_interval, abs=0.11)
    assert often.native_seconds == pytest.approx(6 * once.native_seconds, abs=0.05)


def test_company_does_not_change_a_result(score, model):
    texts = [STORY, "", BEES, "Rain fell.", "Der Zug kommt heute leider später an.", TREATISE]
    together = list(foveal.score_many(texts, model))
    assert [d.unscored for d in together] == [None, "no prose", None, None, "not English", None]
    assert [d.summary() for d in together] == [score(text).summary() for text in texts]


QUOTED = "She didn't like the half-baked plan. \"It's a fine office,\" he said -- and left..."


@pytest.mark.parametrize(
    "text",
    [
        "She didn’t like the half-baked plan. “It’s a ﬁne oﬃce,” he said—and left…",
        "She didn't like the half-baked plan. 'It's a fine office', he said - and left . . .",
        "\ufeff  " + QUOTED.replace(" ", "\u00a0") + "\r\n",
        QUOTED.replace("office", "of\u00adfice").replace(". ", ".  "),
        *(textwrap.fill(QUOTED, width) for width in (26, 40, 60)),
        textwrap.fill(QUOTED, 30).replace("\n", "\r\n"),
    ],
)
def test_typography_does_not_change_a_score(score, text):
    assert score(text).summary() == score(QUOTED).summary()


def test_capitals_change_little(score):
    assert score(STORY.upper()).difficulty == pytest.approx(score(STORY).difficulty, abs=0.15)


@pytest.mark.parametrize("text", ["", " \n", "***"])
def test_wordless_text_has_a_reason_and_no_scores(score, text):
    document = score(text)
    assert document.unscored == "no prose"
    assert document.grade is document.cefr is document.native_seconds is None
    assert document.words == document.sentences == []


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("Bees hum. " * 800, 1600),
        (" ".join(f"the {n} bees hum and" for n in range(400)), 2000),
        ("Set max_zorbs to blick.", 4),
        ("It was a " + "z" * 100_000 + " of a day.", 7),
        ("the " + "a-b-c-d-e-f-g-h, the " * 300, 601),
    ],
    ids=["many sentences", "one sentence", "unknown words", "huge word", "many pieces"],
)
def test_nothing_is_cut_off(score, text, words):
    document = score(text)
    assert len(document.words) == words
    assert all(math.isfinite(value) for w in document.words for value in (*w.native, *w.learner))
    assert 1 <= document.cefr_value <= 6


@given(st.lists(st.one_of(st.sampled_from(STORY.split()), st.text(max_size=5)), max_size=40))
def test_invariants(score, parts):
    text = " ".join(parts)
    document = score(text)
    json.dumps(document.to_dict(), allow_nan=False)
    assert [w for s in document.sentences for w in s.words] == document.words
    for part in (*document.words, *document.sentences):
        assert text[part.start : part.end] == part.text
    for gaze in (gaze for word in document.words for gaze in (word.native, word.learner)):
        assert 0 <= gaze.first_pass_ms <= min(gaze.total_ms, gaze.go_past_ms)
        assert 0 <= gaze.skip_probability <= 1
    if not document.unscored:
        assert document.grade_interval[0] <= document.grade <= document.grade_interval[1]


def test_slow_words_have_reasons(score):
    document = score(BEES)
    assert document.slowest_words(3)[0].reasons
    by_text = {word.text: word for word in document.words}
    assert by_text["deliberations"].reasons == ("rare", "long", "late-learned")
    assert by_text["the"].reasons == ()
    assert (
        by_text["the"].native.skip_probability > 0.3 > by_text["mediocre"].native.skip_probability
    )
    assert document.hardest_sentences(1)[0].text.startswith("Nevertheless")


def test_unknown_words_and_measures_are_not_called_late_learned(score):
    reasons = {word.text: word.reasons for word in score("I took 300ml of it to skoowl.").words}
    assert (reasons["300ml"], reasons["skoowl"]) == (("number",), ("rare",))


def test_score_many_is_lazy(model):
    endless = (f"There are {n} bees." for n in count())
    assert [d.word_count for d in islice(foveal.score_many(endless, model), 2)] == [4, 4]


def test_results_before_a_bad_text_are_not_lost():
    documents = foveal.score_many(["Rain fell.", None])
    assert next(documents).word_count == 2
    with pytest.raises(TypeError, match="NoneType"):
        next(documents)
    with pytest.raises(TypeError, match="several texts"):
        foveal.score_many("Rain fell.")


def test_a_cached_scorer_in_several_threads_equals_a_fresh_one(score, model):
    scorer = Scorer(model, cache_sentences=12)
    texts = [BEES, BEES.replace("mediocre", "poor"), STORY, SIMPLE_BEES] * 3
    with ThreadPoolExecutor(4) as pool:
        documents = list(pool.map(scorer.score, texts))
    assert [d.summary() for d in documents] == [score(text).summary() for text in texts]


def test_compare(model):
    forward, backward = (
        foveal.compare(*p, model) for p in ((BEES, SIMPLE_BEES), (SIMPLE_BEES, BEES))
    )
    assert forward.first_is_harder > 0.9
    assert forward.first_is_harder + backward.first_is_harder == pytest.approx(1)
    assert foveal.compare(STORY, STORY, model).first_is_harder == 0.5
    assert foveal.compare(STORY, "", model).first_is_harder is None
    pair = "The committee postponed its deliberations.", "The committee put off its talks."
    assert foveal.compare(*pair, model).first_is_harder > 0.7
    alike = "The man was bitten by the dog.", "The dog bit the man."
    assert 0.01 < foveal.compare(*alike, model).first_is_harder < 0.99


def test_changes_pair_a_sentence_with_its_rewrite():
    changes = foveal.compare(BEES, SIMPLE_BEES).changes
    largest = max(changes, key=lambda change: change.learner_seconds_saved)
    assert largest.first[0].text.startswith("Nevertheless")
    assert largest.second[0].text.startswith("But bees")
    assert not any("No bee ever" in s.text for change in changes for s in change.first)


def test_results_come_back_from_worker_processes():
    with ProcessPoolExecutor(1, get_context("spawn")) as pool:
        assert pool.submit(foveal.score, STORY).result().words == foveal.score(STORY).words


def test_words_can_be_had_without_keeping_them():
    document = foveal.score(BEES * 20, "fast")
    assert list(document.iter_words()) == document.words
    assert document.sentences[1].word_texts == tuple(w.text for w in document.sentences[1].words)
