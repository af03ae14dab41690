"""Texts and sentences with a level: CLEAR, CEFR-SP, ReadMe++ and the Cambridge exams."""

import re
import zipfile
from dataclasses import dataclass
from pathlib import Path

import polars as pl

from foveal.training.corpora.files import corpus_file, read_columns
from foveal.training.corpora.splits import Split, distinct, split_of, wording

EXAM_LEVELS = {"KET": 2.0, "PET": 3.0, "FCE": 4.0, "CAE": 5.0, "CPE": 6.0}

_CLEAR = "text/clear/clear.csv.gz"
_PENN = [
    (r"-L[RSC]B- ", "("),
    (r" -R[RSC]B-", ")"),
    (r"`` ?", '"'),
    (r" ?''", '"'),
    (r"([(\[$`]) ", r"\1"),
    (r" (n't|'(?:s|re|ve|ll|d|m)\b|[.,;:!?%)\]])", r"\1"),
    (r"\\/", "/"),
]


@dataclass(frozen=True)
class Graded:
    """A text with its level, on its corpus's scale. Higher is harder."""

    corpus: str
    text: str
    level: float
    split: Split
    source: str = ""  # the publisher or domain


def detokenize(text: str) -> str:
    """Penn-style tokens as ordinary text, so that spacing cannot give a corpus away."""
    for pattern, replacement in _PENN:
        text = re.sub(pattern, replacement, text)
    return text


def clear(data: Path) -> list[Graded]:
    """School excerpts; the level is minus the teachers' easiness. Dev is a tenth of its train."""
    columns = {"Excerpt": str, "BT Easiness": float, "split": str, "Source": str, "BT s.e.": float}
    rows = read_columns(corpus_file(data, _CLEAR), columns).rows()
    return [
        Graded(
            "clear",
            text,
            -easiness,
            "test" if split == "test" else split_of(wording(text), dev=0.1, test=0),
            source,
        )
        for text, easiness, split, source, error in rows
        if error > 0  # one excerpt only anchors the scale
    ]


def clear_lexiles(data: Path) -> list[float]:
    """The middle of the Lexile band of each excerpt outside CLEAR's test split."""
    table = read_columns(corpus_file(data, _CLEAR), {"Lexile Band": str, "split": str})
    bands = table.filter(pl.col("split") != "test")["Lexile Band"]
    limits = [[float(n) for n in re.findall(r"\d+", band)] for band in bands]
    return [sum(band) / len(band) for band in limits if band]


def cefr_sp(data: Path) -> list[Graded]:
    """Sentences at the mean of two raters' CEFR levels, in the authors' splits."""
    splits: tuple[Split, ...] = ("train", "dev", "test")
    return [
        Graded("cefr_sp", detokenize(text), (first + second) / 2, split, folder)
        for folder, stem in (("Wiki-Auto", "Wikiauto"), ("SCoRE", "SCoRE"))
        for split in splits
        for text, first, second in read_columns(
            corpus_file(data, f"text/cefr_sp/{folder}/CEFR-SP_{stem}_{split}.txt"),
            {"text": str, "first": float, "second": float},
            header=False,
            separator="\t",
            quote_char=None,
        ).rows()
    ]


def readme_pp(data: Path) -> list[Graded]:
    """Sentences of many domains with a CEFR level, in the authors' splits."""
    splits: dict[str, Split] = {"train": "train", "val": "dev", "test": "test"}
    return [
        Graded("readme_pp", text, level, split, domain)
        for name, split in splits.items()
        for text, level, domain in read_columns(
            corpus_file(data, f"text/readme_pp/readme_en_{name}.xlsx"),
            {"Sentence": str, "Rating": float, "Sub-domain": str},
        ).rows()
    ]


def cambridge_exams(data: Path) -> list[Graded]:
    """Exam passages from A2 to C2, without the near-copies."""
    with zipfile.ZipFile(corpus_file(data, "text/cambridge_exams/cambridge_exams.zip")) as archive:
        names = sorted(name for name in archive.namelist() if name.endswith(".txt"))
        texts = [archive.read(name).decode("utf-8-sig") for name in names]
    return [
        Graded(
            "cambridge_exams", texts[n], EXAM_LEVELS[names[n][:3]], split_of(names[n], 0.2, 0.25)
        )
        for n in distinct(texts)
    ]
