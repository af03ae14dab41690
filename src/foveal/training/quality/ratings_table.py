"""Reads a lab's texts and its table of ratings. Every faulty row is named in one message."""

import re
from collections import Counter
from dataclasses import dataclass
from pathlib import Path

import polars as pl

from foveal.errors import InputError
from foveal.quality.rubric import HIGHEST, LOWEST, PROPERTIES
from foveal.text.files import find_documents, read_text
from foveal.text.language import why_unscored
from foveal.text.segment import segment
from foveal.text.tables import MISSING, Table, read_table

FULL, PARTIAL, NONE = "full", "partial", "none"

_READER = ("reader", "reader_id", "participant", "participant_id", "subject", "subj", "rater")
_TEXT = ("text", "text_id", "item", "item_id")
_SPELLINGS = {name: (name, name.replace("z", "s")) for name in PROPERTIES}
_LISTED_ROWS = 50


@dataclass(frozen=True)
class RatingRow:
    """One reader's ratings of one text, from `line` of the table."""

    line: int
    reader: str
    text: str
    ratings: dict[str, float]
    comprehension: str | None
    trials: tuple[str, ...]


def id_key(name: str) -> str:
    """An id without what a spreadsheet or a typist may change: case, spaces, zeros on a number."""
    key = name.strip().casefold()
    number = re.fullmatch(r"0*(\d+)(?:[.,]0+)?", key)
    return number[1] if number else key


def refuse_rows(path: Path, faults: list[tuple[int, str]]) -> None:
    """Raise one error that lists the faults by line, if there are any."""
    if faults:
        listed = [f"line {line}: {fault}" for line, fault in sorted(faults)[:_LISTED_ROWS]]
        if len(faults) > _LISTED_ROWS:
            listed.append(f"and {len(faults) - _LISTED_ROWS} more")
        raise InputError(f"{path} has rows to mend or remove: {'; '.join(listed)}")


def read_texts(path: Path, encoding: str | None = None) -> dict[str, str]:
    """Texts by name: a folder's documents by their stems, or a table with `id` and `text`."""
    if path.is_dir():
        named = [(file.stem, read_text(file, encoding)) for file in find_documents(path)]
    else:
        ids = ("id", "text_id", "name", "item")
        table = read_table(path, expect=(*ids, "text"), encoding=encoding)
        columns = [table.text(table.require(*names)).fill_null("") for names in (ids, ("text",))]
        named = list(zip(*columns, strict=True))
    counts = Counter(id_key(name) for name, _ in named)
    if repeated := [name for name, _ in named if counts[id_key(name)] > 1]:
        raise InputError(f"{path} has two texts named {repeated[0]!r}; rename one")
    return dict(named)


def read_ratings(
    path: Path, texts: dict[str, str], encoding: str | None = None
) -> tuple[list[RatingRow], list[tuple[int, str]]]:
    """The rows whose reader and text are sound, and the faults of all rows, by line."""
    table = read_table(path, expect=(*_READER, *_TEXT, *PROPERTIES), encoding=encoding)
    readers, names = (table.text(table.require(*c)).fill_null("") for c in (_READER, _TEXT))
    columns = {name: found for name in PROPERTIES if (found := table.find(*_SPELLINGS[name]))}
    if not columns:
        table.require(PROPERTIES[0], remedy=f"add one or more of {', '.join(PROPERTIES)}")
    faults: list[tuple[int, str]] = []
    ratings = {name: _grades(table, column, faults) for name, column in columns.items()}
    comprehension = _comprehension(table, faults)
    trial = table.find("trial", "trial_id", "trial_index")

    by_key = {id_key(name): name for name in texts}
    unusable = {name: why_unscored(segment(text)) for name, text in texts.items()}
    rows, first_lines = [], dict[tuple[str, str], int]()
    for at, (line, reader, name) in enumerate(zip(table.lines, readers, names, strict=True)):
        text = by_key.get(id_key(name)) or by_key.get(id_key(name.rpartition(".")[0]))
        if not reader:
            faults.append((line, "the reader is missing"))
        elif text is None:
            faults.append((line, f"there is no text named {name[:40]!r}"))
        elif unusable[text]:
            faults.append((line, f"text {text} cannot be rated ({unusable[text]})"))
        elif (first := first_lines.setdefault((id_key(reader), text), line)) != line:
            faults.append((line, f"reader {reader} already rated text {text} on line {first}"))
        else:
            given = {p: grade for p, grades in ratings.items() if (grade := grades[at]) is not None}
            trials = re.findall(r"[^;|,+]+", table.frame[trial][at] or "") if trial else []
            rows.append(RatingRow(line, reader, text, given, comprehension[at], tuple(trials)))
    return rows, faults


def _cells(table: Table, column: str) -> tuple[pl.Series, pl.Series]:
    """A column in lower case, null where it is missing, and the numbers among it."""
    cells = table.text(column).str.to_lowercase().replace(list(MISSING), None)
    plain = cells.str.replace(",", ".", literal=True).str.strip_chars_end("% ")
    return cells, plain.cast(pl.Float64, strict=False)


def _grades(table: Table, column: str, faults: list[tuple[int, str]]) -> list[float | None]:
    grades = []
    for line, cell, number in zip(table.lines, *_cells(table, column), strict=True):
        if cell is not None and number not in range(LOWEST, HIGHEST + 1):
            faults.append((line, f"{column} is {cell[:20]!r}, not a whole number from 1 to 4"))
        grades.append(number)
    return grades


def _comprehension(table: Table, faults: list[tuple[int, str]]) -> list[str | None]:
    """Words as they stand. Of numbers, 0 is none and the column's highest is full."""
    column = table.find("comprehension")
    if column is None:
        return [None] * table.frame.height
    cells, numbers = _cells(table, column)
    highest = max([1, *(n for n in numbers.drop_nulls() if n <= 100)])
    levels = []
    for line, cell, number in zip(table.lines, cells, numbers, strict=True):
        if number is not None and 0 <= number <= highest:
            cell = comprehension_level(number / highest)
        elif cell not in (None, FULL, PARTIAL, NONE):
            faults.append((line, f"{column} is {cell[:20]!r}, not a score, full, partial or none"))
        levels.append(cell)
    # "none" is a level here, though elsewhere it marks a missing value.
    said_none = table.text(column).str.to_lowercase() == NONE
    return [NONE if said else level for said, level in zip(said_none, levels, strict=True)]


def comprehension_level(share: float) -> str:
    """The paper's level for a share of questions answered correctly."""
    return FULL if share >= 1 else PARTIAL if share > 0 else NONE
