"""Measures a model as users get it, through `Scorer`, beside Flesch-Kincaid or word length."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from foveal.metrics import pearson, rmse
from foveal.readability.outputs import GAZE_MEASURES, TOTAL
from foveal.readability.results import Document
from foveal.readability.scorer import Scorer
from foveal.text.segment import segment
from foveal.training.corpora.gaze import GazePassage, token_of_each_word
from foveal.training.corpora.graded import Graded
from foveal.training.corpora.pairs import Article, Pair
from foveal.training.corpora.splits import Split
from foveal.training.readability.data import Corpora

_TITLES = {
    "clear": "CLEAR",
    "childrens_books": "CLEAR children's books",
    "cefr_sp": "CEFR-SP",
    "readme_pp": "ReadMe++",
    "cambridge_exams": "Cambridge exams",
    "onestop_articles": "OneStopEnglish articles",
    "onestopenglish": "OneStopEnglish advanced-elementary pairs",
    "wiki_kauchak": "Wikipedia sentence pairs",
    "swipe": "SWiPE document pairs",
    "geco": "GECO",
    "meco_natives": "MECO natives",
    "meco_learners": "MECO learners (Turkish)",
    "meco_learner_means": "MECO learners (8 other languages)",
    "ucl": "UCL",
    "zuco": "ZuCo",
}


@dataclass(frozen=True)
class Result:
    """A statistic, with the items that it is computed from, so that they can be resampled."""

    name: str
    statistic: Callable[[Any, Any], float]  # of predictions and truth
    truth: np.ndarray
    model: np.ndarray
    baseline: np.ndarray | None

    def values(self) -> dict[str, Any]:
        return {
            "measure": self.name,
            "items": len(self.truth),
            "model": round(self.statistic(self.model, self.truth), 3),
            "baseline": None
            if self.baseline is None
            else round(self.statistic(self.baseline, self.truth), 3),
        }


def _share(right: np.ndarray, _truth: np.ndarray) -> float:
    return float(right.mean())


def _column(documents: Sequence[Document], name: str) -> np.ndarray:
    """One score of each document. A text that was refused counts as an average one."""
    values = np.array([getattr(document, name) for document in documents], float)
    return np.nan_to_num(values, nan=np.nanmean(values))


def evaluate(scorer: Scorer, corpora: Corpora, *splits: Split) -> list[Result]:
    """The results on these splits of each corpus."""
    results: list[Result] = []
    for name in corpora.items:
        items, title = corpora.split(name, *splits), _TITLES.get(name, name)
        if name == "onestopenglish":
            items = [pair for pair in items if pair.source == "ADV-ELE"]
        if not items:
            continue
        if isinstance(items[0], GazePassage):
            results += _gaze(scorer, title, items)
        elif isinstance(items[0], Graded):
            results += _levels(scorer, title, items)
        else:
            results.append(_order(scorer, title, items))
    return results


def _levels(scorer: Scorer, title: str, items: Sequence[Graded]) -> Iterator[Result]:
    documents = list(scorer.score_many(item.text for item in items))
    truth = np.array([item.level for item in items])
    formula = _column(documents, "flesch_kincaid_grade")
    is_school = items[0].corpus == "clear"
    model = _column(documents, "difficulty" if is_school else "cefr_value")
    yield Result(f"{title}, r", pearson, truth, model, formula)
    if is_school:
        # The formula gets the best line through these very texts.
        fitted = np.polyval(np.polyfit(formula, truth, 1), formula)
        yield Result(f"{title}, RMSE", rmse, truth, model, fitted)
        grades = np.interp(truth, *scorer.scales.grade_curve).round(1)
        yield _coverage(f"{title}, 80% interval's coverage", documents, grades)
        openings = scorer.score_many(d.sentences[0].text if d.sentences else "" for d in documents)
        yield _coverage(f"{title}, the same from the first sentence", list(openings), grades)


def _coverage(name: str, documents: Sequence[Document], grades: np.ndarray) -> Result:
    low, high = np.array([d.grade_interval or (np.nan, np.nan) for d in documents]).T
    return Result(name, _share, grades, (low <= grades) & (grades <= high), None)


def _order(scorer: Scorer, title: str, items: Sequence[Article | Pair]) -> Result:
    versions = [i.versions if isinstance(i, Article) else (i.easier, i.harder) for i in items]
    documents = list(scorer.score_many(text for texts in versions for text in texts))
    model, formula = (
        np.diff(_column(documents, name).reshape(len(items), -1)).min(1) > 0
        for name in ("difficulty", "flesch_kincaid_grade")
    )
    return Result(f"{title}, in the right order", _share, np.ones(len(items)), model, formula)


def _gaze(scorer: Scorer, title: str, passages: Sequence[GazePassage]) -> Iterator[Result]:
    rows = []
    for passage, document in zip(
        passages, scorer.score_many(p.text for p in passages), strict=True
    ):
        predicted = np.zeros_like(passage.measures)
        if document.words:
            tokens = token_of_each_word(passage, segment(passage.text))
            np.add.at(predicted, tokens, [getattr(w, passage.readers) for w in document.words])
        rows.append(predicted)
    model, truth = np.concatenate(rows), np.concatenate([p.measures for p in passages])
    lengths = np.array([len(token) for passage in passages for token in passage.tokens], float)
    for column in dict.fromkeys([TOTAL, *range(len(GAZE_MEASURES))]):
        if (known := np.isfinite(truth[:, column])).sum() > 2:
            measure = GAZE_MEASURES[column].removesuffix("_ms").replace("_", " ")
            length = lengths[known] * (-1 if measure == "skip probability" else 1)
            name = f"{title}, word {measure}, r"
            yield Result(name, pearson, truth[known, column], model[known, column], length)


def markdown_table(rows: Sequence[dict[str, Any]]) -> str:
    """Rows with the same keys as a Markdown table."""
    lines = [[key[0].upper() + key[1:] for key in rows[0]], ["---"] * len(rows[0])]
    lines += [["" if value is None else str(value) for value in row.values()] for row in rows]
    return "\n".join(f"| {' | '.join(line)} |" for line in lines)
