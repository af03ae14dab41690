"""Finds the study's corpora in a data folder, and turns them into sentences."""

import re
from bisect import bisect_left
from collections.abc import Callable
from dataclasses import dataclass
from itertools import accumulate
from pathlib import Path

import numpy as np
import polars as pl

from foveal.errors import InputError
from foveal.readability.outputs import GAZE_MEASURES
from foveal.studies.readability import published
from foveal.text.segment import segment
from foveal.training.corpora import gaze as extracts
from foveal.training.corpora.files import files_under
from foveal.training.corpora.publishers import dundee, pairs, reports

MEASURES = {
    "first pass": "first_pass_ms",
    "go-past": "go_past_ms",
    "rereading": "rereading_ms",
    "total": "total_ms",
}
MECO_NATIVES, MECO_LEARNERS = "MECO natives", "MECO learners"
_TABLE = r"\.(xlsx|csv|tsv|parquet)(\.gz)?"
_REPORTS = {
    published.GECO_NATIVES: ("MonolingualReadingData", reports.read_geco),
    published.GECO_LEARNERS: ("L2ReadingData", reports.read_geco),
    "Provo": ("Provo_Corpus-Eyetracking_Data", reports.read_provo),
    "OneStop": ("ia_Paragraph", reports.read_onestop),
}
_EXTRACTS: dict[str, tuple[str, Callable[[Path], list[extracts.GazePassage]]]] = {
    published.GECO_NATIVES: ("geco_l1", extracts.geco),
    "UCL": ("ucl", extracts.ucl),
    "ZuCo": ("zuco", extracts.zuco),
    MECO_NATIVES: ("meco_l1_en", extracts.meco_natives),
    MECO_LEARNERS: ("meco_l2", extracts.meco_learners),
}


@dataclass(frozen=True)
class GazeCorpus:
    """Sentences, each with its passage and the mean of each measure over its words (or NaN)."""

    name: str
    sentences: list[str]
    passages: list[str]
    times_ms: dict[str, np.ndarray]

    @property
    def readers(self) -> str:
        return "learners" if self.name.endswith("learners") else "natives"


@dataclass(frozen=True)
class Corpora:
    """(harder, easier) sentences by dataset, and the gaze corpora."""

    pairs: dict[str, list[tuple[str, str]]]
    gaze: list[GazeCorpus]


def find_corpora(data: Path) -> Corpora:
    """Whatever `data` holds. A publisher's own files may lie anywhere in it, and come first."""
    if not data.is_dir():
        raise InputError(f"{data} is not a folder")
    files = files_under(data)

    def named(pattern: str) -> list[Path]:
        return [path for path in files if re.fullmatch(pattern, path.name, re.IGNORECASE)]

    def only(pattern: str) -> Path | None:
        found = named(pattern)
        if len(found) > 1:
            raise InputError(f"{found[0]} and {found[1]} are the same corpus; keep one in {data}")
        return found[0] if found else None

    # Version 2 has document-aligned files too, which are named normal.txt and simple.txt.
    whole = only(r"normal\.aligned(\.gz)?")
    datasets = {
        published.WIKIPEDIA: [
            pair
            for normal in ([whole] if whole else named(r".+\.normal\.aligned(\.gz)?"))
            for pair in pairs.read_kauchak(
                normal, normal.with_name(normal.name.replace("normal", "simple"))
            )
        ]
    }
    for name, stem in ((published.ADVANCED, "ADV-ELE"), (published.INTERMEDIATE, "ELE-INT")):
        datasets[name] = pairs.read_onestop_english(path) if (path := only(rf"{stem}\.txt")) else []

    words = {}
    if dundee_files := named(f"{dundee.WORD_FILE.pattern}|{dundee.FIXATION_FILE.pattern}"):
        words[published.DUNDEE] = dundee.read_dundee(dundee_files)
    for name, (stem, read) in _REPORTS.items():
        if path := only(stem + _TABLE):
            words[name] = read(path)
    for name, (folder, load) in _EXTRACTS.items():
        if name not in words and (data / "gaze" / folder).is_dir():
            words[name] = extract_words(load(data))

    datasets = {name: found for name, found in datasets.items() if found}
    if not datasets or not words:
        lacking = "gaze corpus" if datasets else "sentence pairs"
        raise InputError(f"{data} has no {lacking}; docs/readability-study.md lists the file names")
    return Corpora(datasets, [by_sentence(name, table) for name, table in words.items()])


def extract_words(passages: list[extracts.GazePassage]) -> pl.DataFrame:
    """An extract in the form of `word_means`."""
    values = np.concatenate([passage.measures for passage in passages]).astype(float)
    return (
        pl.DataFrame(values, list(GAZE_MEASURES), orient="row")
        .fill_nan(None)
        .with_columns(
            passage=pl.Series([p.key for p in passages for _ in p.tokens]),
            token=pl.Series([token for p in passages for token in p.tokens]),
            rereading_ms=pl.col("total_ms") - pl.col("first_pass_ms"),
        )
    )


def by_sentence(name: str, words: pl.DataFrame) -> GazeCorpus:
    """Split passages into sentences. A mean needs values for at least half of the words."""
    sentences, passages, means = [], [], []
    for (passage,), rows in words.group_by("passage", maintain_order=True):
        tokens = rows["token"].to_list()
        text = " ".join(tokens)
        starts = list(accumulate((len(token) + 1 for token in tokens[:-1]), initial=0))
        times = rows.select(MEASURES.values()).to_numpy().astype(float)
        for span in segment(text).sentences:
            own = times[bisect_left(starts, span.start) : bisect_left(starts, span.end)]
            known = np.isfinite(own).sum(0)
            mean = np.nansum(own, 0) / np.maximum(known, 1)
            means.append(np.where((known > 0) & (2 * known >= len(own)), mean, np.nan))
            sentences.append(text[span.start : span.end])
            passages.append(str(passage).partition("/")[0])
    if not sentences:
        raise InputError(f"the {name} corpus has no words")
    columns = dict(zip(MEASURES, np.array(means).T, strict=True))
    recorded = {measure: times for measure, times in columns.items() if np.isfinite(times).any()}
    return GazeCorpus(name, sentences, passages, recorded)
