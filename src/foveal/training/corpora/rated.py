"""Corpora of texts that people rated for organization, coherence or cohesion."""

import json
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from statistics import fmean

from foveal.training.corpora.files import corpus_file, read_bytes, read_columns
from foveal.training.corpora.splits import Overlap, Split, split_of


@dataclass(frozen=True)
class Scale:
    """A corpus's labels in order, and where its lowest and highest lie on the rubric."""

    rates: str
    labels: tuple[float, ...]
    on_rubric: tuple[float, float] = (1.0, 4.0)

    def share(self, score: float) -> float:
        """A score's place on the scale, from 0 to 1."""
        return (score - self.labels[0]) / (self.labels[-1] - self.labels[0])

    def to_rubric(self, score: float) -> float:
        """A score as a rating on the rubric."""
        low, high = self.on_rubric
        return low + (high - low) * self.share(score)

    def from_rubric(self, rating: float) -> float:
        """The reverse of `to_rubric`."""
        low, high = self.on_rubric
        return self.labels[0] + (rating - low) / (high - low) * (self.labels[-1] - self.labels[0])


_FIVE = (1, 2, 3, 4, 5)
# ASAP's essays have no paragraph breaks, which the rubric counts against them, and its scales
# are relative to the writers' school year: 8, 10, 7 and 10.
SCALES = {
    "ellipse": Scale("cohesion", tuple(half / 2 for half in range(2, 11))),
    "asap1": Scale("organization", tuple(range(1, 7)), (1.0, 3.3)),
    "asap2": Scale("organization", tuple(range(1, 7)), (1.0, 3.3)),
    "asap7": Scale("organization", tuple(range(7)), (1.0, 2.8)),
    "asap8": Scale("organization", tuple(range(2, 13)), (1.0, 3.6)),
    "cohesentia": Scale("coherence", _FIVE),
    "hanna": Scale("coherence", _FIVE),
    "summeval": Scale("coherence", _FIVE),
}


@dataclass(frozen=True)
class RatedText:
    """A text with its score on the scale of its corpus."""

    corpus: str
    text: str
    score: float
    split: Split


def load_rated(data: Path) -> list[RatedText]:
    """All five corpora. No text outside the test split nearly repeats one in a later split."""
    loaders = (_ellipse, _asap, _cohesentia, _hanna, _summeval)
    return [text for load in loaders for text in _without_leaks(list(load(data)))]


def _without_leaks(texts: list[RatedText]) -> list[RatedText]:
    held_out = [text for text in texts if text.split != "train"]
    overlap = Overlap(text.text for text in held_out)
    return [
        text
        for text in texts
        if text.split == "test"
        or all(held_out[other].split == text.split for other in overlap.matches(text.text))
    ]


def _ellipse(data: Path) -> Iterator[RatedText]:
    train = corpus_file(data, "text/ellipse/train.csv.gz")
    for key, text, score in read_columns(
        train, {"text_id": str, "full_text": str, "cohesion": float}
    ).rows():
        yield RatedText("ellipse", text, score, split_of(key, dev=0.15, test=0))
    test = corpus_file(data, "text/ellipse/ELLIPSE_Final_github_test_subset.csv.gz")
    for text, score in read_columns(test, {"full_text": str, "Cohesion": float}).rows():
        yield RatedText("ellipse", text, score, "test")


def _asap(data: Path) -> Iterator[RatedText]:
    for prompt in (1, 2, 7, 8):
        raters = ["Organization"] if prompt < 7 else ["rater1_trait2", "rater2_trait2"]
        path = corpus_file(data, f"text/asap_pp/prompt{prompt}.tsv.gz")
        columns: dict[str, type] = {"essay_id": str, "essay": str, **dict.fromkeys(raters, float)}
        for key, text, *scores in read_columns(path, columns, separator="\t").rows():
            yield RatedText(f"asap{prompt}", text, sum(scores), split_of(f"asap {key}"))


def _cohesentia(data: Path) -> Iterator[RatedText]:
    # The makers' test file has only 49 stories, too few to tell models apart, so more join it.
    for name in ("TrainData", "TestData"):
        stories = json.loads(read_bytes(corpus_file(data, f"text/cohesentia/{name}.json")))
        for story in stories.values():
            split = "test" if name == "TestData" else split_of(story["Title"], 0.15, 0.15)
            score = float(story["HolisticData"]["consensus_score"])
            yield RatedText("cohesentia", story["Text"], score, split)


def _hanna(data: Path) -> Iterator[RatedText]:
    path = corpus_file(data, "text/hanna/hanna_stories.csv.gz")
    columns = {"Prompt": str, "Story": str, "Coherence": float}
    for prompt, text, score in read_columns(path, columns).rows():
        yield RatedText("hanna", text, score, split_of(prompt, dev=0.15))


def _summeval(data: Path) -> Iterator[RatedText]:
    path = corpus_file(data, "text/summeval/model_annotations.aligned.jsonl.gz")
    for row in map(json.loads, read_bytes(path).splitlines()):
        score = fmean(expert["coherence"] for expert in row["expert_annotations"])
        yield RatedText("summeval", row["decoded"], score, split_of(row["id"], dev=0.15))
