"""The Dundee corpus: word lists (`tx01wrdp.dat`) and fixations in order (`sa01ma1p.dat`)."""

import re
from collections.abc import Iterator, Sequence
from pathlib import Path

import polars as pl

from foveal import gaze
from foveal.errors import InputError
from foveal.text.tables import load_text
from foveal.training.corpora.publishers.reports import word_means

WORD_FILE = re.compile(r"tx(\d\d)wrdp\.dat", re.IGNORECASE)
FIXATION_FILE = re.compile(r"(s[a-z])(\d\d)ma1p\.dat", re.IGNORECASE)
# Any byte is valid here. The files' few accented letters are in an encoding that nobody agrees on.
_ENCODING = "latin-1"


def read_dundee(paths: Sequence[Path]) -> pl.DataFrame:
    """`word_means` by text, from the corpus's files. Each screen is a trial of its own."""
    words: dict[tuple[str, int], tuple[str, str]] = {}  # by text and number: screen and word
    for path in paths:
        if named := WORD_FILE.fullmatch(path.name):
            for line, cells in _rows(path, 14):
                key = named[1], _integer(cells[12], path, line)
                if key in words:
                    raise InputError(
                        f"{path}, line {line}: word {key[1]} of text {key[0]} is given twice; "
                        "keep only the English files in the data folder"
                    )
                words[key] = f"{named[1]}-{cells[2]}", cells[0]
    fixations = []
    for path in paths:
        if named := FIXATION_FILE.fullmatch(path.name):
            reader, text = named[1].lower(), named[2]
            for line, cells in _rows(path, 12):
                if cells[6].upper() == "WNUM" or cells[0].startswith("*"):
                    continue  # the header, a blink, or a look off the screen
                number, duration = (_integer(cell, path, line) for cell in cells[6:8])
                if number <= 0 or duration <= 0:  # -99 is missing
                    continue
                if (text, number) not in words:
                    raise InputError(f"{path}, line {line}: tx{text}wrdp.dat has no word {number}")
                fixations.append((reader, words[text, number][0], number, duration))
    if not fixations:
        raise InputError(f"{paths[0].parent} has no Dundee fixations (files such as sa01ma1p.dat)")
    areas = sorted((screen, number, word) for (_, number), (screen, word) in words.items())
    recording = gaze.Recording.from_frames(
        pl.DataFrame(fixations, ["reader", "trial", "area", "duration_ms"], orient="row"),
        pl.DataFrame(areas, ["trial", "area", "label"], orient="row"),
    )
    rows = gaze.measures(recording).select(
        "reader",
        passage=pl.col("trial").str.head(2),
        position="area",
        token="label",
        first_run="first_run_ms",
        regression_path="regression_path_ms",
        total="total_ms",
        skip="skipped",
    )
    return word_means(rows)


def _rows(path: Path, width: int) -> Iterator[tuple[int, list[str]]]:
    for line, content in enumerate(load_text(path, _ENCODING).split("\n"), 1):
        cells = re.findall(r"[^ \t\x1a]+", content)  # 0x1A ends a DOS file
        if len(cells) == width:
            yield line, cells
        elif cells and not cells[0].startswith("*"):
            raise InputError(f"{path}, line {line}: expected {width} columns, found {len(cells)}")


def _integer(cell: str, path: Path, line: int) -> int:
    if not re.fullmatch(r"-?[0-9]{1,9}", cell):
        raise InputError(f"{path}, line {line}: {cell[:40]!r} is not a whole number")
    return int(cell)
