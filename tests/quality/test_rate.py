import csv
import io
import json
import random
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from statistics import fmean

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import foveal
from foveal.quality import Rater
from foveal.quality.connectives import without_connectives
from foveal.quality.rubric import PROPERTIES, describe
from foveal.text.segment import segment
from foveal.training.quality.rewording import scramble, with_connective, without_punctuation

INTRUDERS = [
    "Saffron is the most expensive spice by weight.",
    "The goalkeeper was sent off in the second half.",
]


def sentences(text):
    return [text[span.start : span.end] for span in segment(text).sentences]


def test_good_prose_of_any_genre_is_rated_good(prose):
    for name, text in prose.items():
        rating = foveal.rate(text)
        values = [getattr(rating, p) for p in PROPERTIES]
        assert all(2.7 < value < 4 for value in values), (name, values)
        assert rating.quality == pytest.approx(sum(values) - 2)


def test_good_prose_that_seldom_repeats_a_word_and_changes_register_is_rated_good():
    here = Path(__file__).parent
    for path in [*here.glob("varied/*.txt"), here.parents[1] / "examples" / "bees.txt"]:
        rating = foveal.rate(foveal.read_text(path))
        assert describe("quality", rating.quality) in ("good", "very good"), path
        assert min(getattr(rating, name) for name in PROPERTIES) > 2.4, path


@pytest.mark.parametrize(
    "dress", ["{} [12]", "{}[3, 4]", "ANN: {}", "[00:01:15] Speaker 1: {}", "(a) {}", "- {}"]
)
def test_labels_and_citation_marks_change_no_rating(prose, dress):
    parts = sentences(prose["news"])
    plain, dressed = (foveal.rate("\n\n".join(map(d.format, parts))) for d in ("{}", dress))
    assert dressed.quality == plain.quality


def test_capitals_change_little(prose):
    for text in prose.values():
        assert foveal.rate(text.upper()).quality == pytest.approx(foveal.rate(text).quality, abs=1)


def test_connectives_breaks_and_lost_stops_hide_no_fault(prose):
    whole = foveal.rate(prose["essay"])
    draw = random.Random(0)
    parts = sentences(prose["essay"])
    stuffed = " ".join(with_connective(s, draw) for s in draw.sample(parts, len(parts)))
    assert foveal.rate(stuffed).quality < whole.quality - 1.5
    assert foveal.rate(without_punctuation(parts, draw)).quality < whole.quality - 1.5
    unrelated = [*INTRUDERS, *(sentences(text)[2] for text in prose.values())]
    assert foveal.rate("\n\n".join(unrelated)).organization < 2


def test_plain_unrelated_statements_are_not_coherent():
    rating = foveal.rate(
        "Paris is the capital of France. Dogs need a walk every day. The printer is out of ink. "
        "Bananas are rich in potassium. Our train leaves at nine. Chess was invented in India."
    )
    assert rating.coherence < 2.2 and len(rating.weak_links) >= 4


def test_threads_agree(prose):
    texts, rater = list(prose.values()) * 3, Rater(cache_sentences=10)
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(rater.rate, texts)) == list(foveal.rate_many(texts))


def test_shuffling_and_intruders_lower_coherence(prose):
    for name, text in prose.items():
        parts = sentences(text)
        whole = foveal.rate(" ".join(parts)).coherence
        shuffles = (random.Random(seed).sample(parts, len(parts)) for seed in range(5))
        assert fmean(foveal.rate(" ".join(s)).coherence for s in shuffles) < whole - 0.15, name
        intruded = [*parts[:2], INTRUDERS[0], *parts[2:5], INTRUDERS[1], *parts[5:]]
        assert foveal.rate(" ".join(intruded)).coherence < whole - 0.2, name


def test_each_damage_lowers_its_own_property(prose):
    text = prose["essay"]
    paragraphs, whole = text.strip().split("\n\n"), foveal.rate(text)
    unbroken = foveal.rate(" ".join(paragraphs))
    assert unbroken.organization < whole.organization
    assert unbroken.coherence == whole.coherence
    turned = foveal.rate("\n\n".join(paragraphs[at] for at in (4, 2, 0, 3, 1)))
    assert turned.organization < whole.organization - 0.3
    bare = "\n\n".join(" ".join(map(without_connectives, sentences(p))) for p in paragraphs)
    assert foveal.rate(bare).cohesion < whole.cohesion
    salad = " ".join(scramble(sentence, random.Random(0)) for sentence in sentences(text))
    assert foveal.rate(salad).coherence < 2


def test_length_earns_nothing(prose):
    text = prose["science"]
    whole, part = foveal.rate(text), foveal.rate(text.split("\n\n")[0])
    assert all(abs(getattr(whole, p) - getattr(part, p)) < 0.5 for p in PROPERTIES)
    assert foveal.rate(f"{text}\n{text}").quality <= whole.quality


def test_the_weakest_link_is_at_the_intruder(prose):
    text = "\ufeff " + prose["science"].replace("Over thousands", f"{INTRUDERS[1]} Over thousands")
    links = foveal.rate(text).weak_links
    assert [link.strength for link in links] == sorted(link.strength for link in links)
    link = next(link for link in links[:2] if link.text == INTRUDERS[1])
    assert text[link.start : link.end] == INTRUDERS[1]
    assert text[link.previous_start : link.previous_end].endswith("like sandpaper.")
    assert link.reasons == ("no shared entity", "change of topic", "no connective")


def test_a_heading_excuses_a_change_of_subject(prose):
    opening = sentences(prose["manual"])[0]
    rating = foveal.rate(f"{prose['story']}\nCaching\n\n{prose['manual']}")
    assert opening not in [link.text for link in rating.weak_links]


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        ("", "no prose"),
        ("***", "no prose"),
        ("Der Zug kommt heute leider später an.", "not English"),
    ],
)
def test_unscored(text, reason):
    rating = foveal.rate(text)
    assert (rating.unscored, rating.coherence, rating.quality) == (reason, None, None)


def test_a_short_text_gets_no_organization_and_a_reason():
    rating = foveal.rate("The dog dug a deep hole. Then it buried a bone there.")
    assert rating.organization is None and rating.quality is None
    assert (
        list(rating.unrated) == ["organization"] and "too short" in rating.unrated["organization"]
    )
    assert 1 < rating.cohesion < 4
    assert list(foveal.rate("The dog dug a deep hole.").unrated) == ["organization", "cohesion"]


def test_company_cache_and_typography_change_nothing(prose):
    texts = [*prose.values(), "", "Rain fell."]
    alone = [foveal.rate(text) for text in texts]
    assert list(foveal.rate_many(iter(texts))) == alone
    cached = Rater(cache_sentences=20)
    assert [cached.rate(text) for text in texts + texts[::-1]] == alone + alone[::-1]
    curly = prose["story"].replace("'", "’").replace("\n", "\r\n").replace(". ", ".  ")
    assert foveal.rate(curly).quality == foveal.rate(prose["story"]).quality


@settings(max_examples=40)
@given(st.lists(st.sampled_from(["the", "Dog", "ran", ".", "?", "\n\n", '"', "3", "é", "it"])))
def test_any_text_is_rated_on_the_scale_or_has_a_reason(tokens):
    rating = foveal.rate(" ".join(tokens))
    json.dumps(rating.to_dict(), allow_nan=False)
    for name in PROPERTIES:
        value = getattr(rating, name)
        assert (rating.unscored or rating.unrated[name]) if value is None else 1 <= value <= 4


def test_endless_sentence_and_endless_repetition():
    assert 1 < foveal.rate("the bees hum and " * 300).coherence < 4
    assert foveal.rate("Bees hum. " * 800).organization < 2.5


def test_words_for_grades():
    assert [describe("cohesion", r) for r in (1.2, 2.4, 2.5, 3.9)] == [
        "bad",
        "OK",
        "good",
        "very good",
    ]
    assert describe("quality", 7) == "good"


def test_command_formats(cli, prose, tmp_path):
    path = tmp_path / "essay.md"
    path.write_text(f"# Sleep\n\n{prose['essay']}\n{INTRUDERS[0]}")
    expected = foveal.rate(foveal.read_text(path))
    assert (
        json.loads(cli("rate", path, "--format", "json").out)
        == {"file": str(path)} | expected.to_dict()
    )
    rows = list(csv.DictReader(io.StringIO(cli("rate", path, "-", "--format", "csv").out)))
    assert float(rows[0]["quality"]) == expected.quality and rows[1]["unscored"] == "no prose"
    table = cli("rate", tmp_path / "lost.txt", path)
    assert table.code == 2 and "lost.txt" in table.err
    assert f"{expected.cohesion:.1f} of 4" in table.out and INTRUDERS[0] in table.out


def test_gaze_is_refused_without_a_model_for_it(cli):
    run = cli("rate", "-", "--gaze", "any.asc", stdin=b"Owls hunt mice.")
    assert run.code == 2 and "foveal train quality" in run.err and not run.out


def test_rating_loads_no_training_library():
    code = "import foveal, sys; foveal.rate('Owls hunt. They fly.'); print(*sys.modules)"
    loaded = subprocess.run(
        [sys.executable, "-c", code], capture_output=True, text=True, check=True
    )
    assert not {"torch", "sklearn", "pandas", "matplotlib", "numba"} & set(loaded.stdout.split())


def test_coherence_and_cohesion_come_apart():
    tied = foveal.rate(
        "I love autumn. It is the season when the leaves turn red and the air gets cool. Because "
        "of this, I spend my weekends in the woods. These walks make me happier than anything."
    )
    untied = foveal.rate("Winter has come. The pond is frozen. Children carry sledges up the hill.")
    drifting = foveal.rate(
        "I bought a new lamp. The lamp was made in Italy. Italy has a long history of opera. Opera "
        "singers must protect their voices from the cold. The cold burst the pipes in my garage."
    )
    assert min(tied.coherence, tied.cohesion, untied.coherence, drifting.cohesion) > 2.7
    assert max(untied.cohesion, drifting.coherence) < 2.5
