"""Fast passes over an `.asc` file, nearly all of whose lines are samples.

The file is read in blocks, and NumPy finds the few lines that do not start with a digit. So
events are read at about the speed of the disk, in constant memory.
"""

import codecs
import io
import re
from collections.abc import Iterator
from contextlib import contextmanager
from typing import BinaryIO, NamedTuple, NoReturn

import numpy as np
import polars as pl

from foveal.errors import InputError
from foveal.gaze.formats.source import Source
from foveal.text.tables import open_bytes

Lines = dict[int, bytes]  # by their offset in the file

DAMAGED = "is cut off or has a field that is not a number"
_EVENT_BLOCK = 1 << 18  # stays in the processor's cache
_SAMPLE_BLOCK = 1 << 22
_LONGEST_LINE = 1 << 24
_NEWLINE, _ZERO, _NINE, _F = b"\n09F"
_STARTS = np.zeros((256, 256), bool)
for _start in (b"EF", b"MS", b"ST", b"SA", b"EV", b"EN"):
    _STARTS[_start[0], _start[1]] = True
_EVENT = re.compile(
    rb"(?:EFIX|START|SAMPLES|EVENTS|END)\b.*"
    rb"|MSG[ \t]+[^ \t\n]+[ \t]+(?:[-+]?\d+[ \t]+)?"
    rb"(?:TRIAL|!V[ \t]+(?:TRIAL_VAR|IAREA)|DISPLAY_COORDS|GAZE_COORDS).*"
)
_EVENT_OR_MESSAGE = re.compile(rb"(?:EFIX|START|SAMPLES|EVENTS|END|MSG)\b.*")
_EYES = {b"L": "left", b"R": "right"}
_DOTS = [" " * width + "." for width in range(9)]


class Stretch(NamedTuple):
    """From byte `offset` on, samples have these eyes and belong to this trial, or to none."""

    offset: int
    trial: int | None
    eyes: tuple[str, ...]


@contextmanager
def _opened(source: Source) -> Iterator[BinaryIO]:
    """The file's bytes; as UTF-8 if an editor saved it as UTF-16 or with bare carriage returns."""
    if b"\0" in source.head_bytes or b"\n" not in source.head_bytes:
        yield io.BytesIO(source.text.encode())
    else:
        with open_bytes(source.path) as file:
            yield file


def _blocks(source: Source, size: int) -> Iterator[tuple[int, bytes]]:
    """Blocks of whole lines, each with its offset in the file."""
    with _opened(source) as file:
        offset = file.seek(3 if file.read(3) == codecs.BOM_UTF8 else 0)
        while block := file.read(size):
            rest = file.readline(_LONGEST_LINE)
            if len(rest) == _LONGEST_LINE:
                refuse(source, offset + len(block), "is too long for an .asc file")
            block += rest
            yield offset, block
            offset += len(block)


def _other_lines(block: bytes, lowest: int) -> np.ndarray:
    """Where the lines start that do not begin with a digit, nor with a byte under `lowest`."""
    data = np.frombuffer(block, np.uint8)
    other = data > _NINE if lowest > _NINE else data - np.uint8(_ZERO) > 9
    other[1:] &= data[:-1] == _NEWLINE
    return np.flatnonzero(other)


def event_lines(source: Source) -> tuple[Lines, Lines]:
    """The lines that end a fixation; and those that tell of trials, areas and recording."""
    match = (_EVENT_OR_MESSAGE if source.options.period else _EVENT).match
    fixations: Lines = {}
    others: Lines = {}
    for offset, block in _blocks(source, _EVENT_BLOCK):
        starts = _other_lines(block, ord("A"))
        data = np.frombuffer(block, np.uint8)
        for start in starts[_STARTS[data[starts], data.take(starts + 1, mode="clip")]].tolist():
            if found := match(block, start):
                (fixations if block[start + 1] == _F else others)[offset + start] = found[0]
    return fixations, others


def read_fixations(source: Source, lines: Lines) -> pl.DataFrame:
    """eye, start_ms, duration_ms, x_px and y_px of `EFIX` lines."""
    try:
        return _fixation_table(list(lines.values()))
    except (ValueError, KeyError):
        offsets = list(lines)
    while len(offsets) > 1:  # halve the lines until the first bad one is left
        half = len(offsets) // 2
        try:
            _fixation_table([lines[offset] for offset in offsets[:half]])
            offsets = offsets[half:]
        except (ValueError, KeyError):
            offsets = offsets[:half]
    refuse(source, offsets[0], DAMAGED)


def _fixation_table(lines: list[bytes]) -> pl.DataFrame:
    fields = zip(*map(bytes.split, lines), strict=False) if lines else [()] * 8
    _, eyes, starts, ends, durations, xs, ys, _pupils, *_ = fields
    start, end, duration = (np.array(list(map(float, c))) for c in (starts, ends, durations))
    x, y = (np.array([np.nan if v == b"." else float(v) for v in c]) for c in (xs, ys))
    if (
        not np.isfinite([start, end, duration]).all()
        or (duration < 0).any()
        or np.isinf([x, y]).any()
    ):
        raise ValueError("not a time or place")
    eye = pl.Series([_EYES[letter] for letter in eyes], dtype=pl.String)
    columns = {"eye": eye, "start_ms": start, "duration_ms": duration, "x_px": x, "y_px": y}
    return pl.DataFrame(columns, nan_to_null=True)


def refuse(source: Source, offset: int, problem: str) -> NoReturn:
    """Raise an error for the line at byte `offset`. Lines are only counted now."""
    number = 1
    with _opened(source) as file:
        while offset > 0 and (block := file.read(min(offset, _SAMPLE_BLOCK))):
            number += block.count(b"\n")
            offset -= len(block)
        shown = file.readline(60).decode(errors="replace").strip()
    raise InputError(
        f"{source.path}, line {number}: {shown!r} {problem}; mend or remove the line, or convert "
        "the .edf file again"
    )


def read_samples(source: Source, stretches: list[Stretch], trials: pl.Series) -> pl.DataFrame:
    """Every sample, in one row for each eye. `trials` gives the id of each stretch's trial."""
    frames = []
    starts = np.array([stretch.offset for stretch in stretches])
    for offset, block in _blocks(source, _SAMPLE_BLOCK):
        first = int(np.searchsorted(starts, offset, "right")) - 1
        last = int(np.searchsorted(starts, offset + len(block)))
        cuts = [0, *(starts[first + 1 : last] - offset).tolist(), len(block)]
        for stretch, start, stop in zip(stretches[first:last], cuts, cuts[1:], strict=False):
            values = _parse(source, offset + start, block[start:stop], len(stretch.eyes))
            if values is None:
                continue
            for number, eye in enumerate(stretch.eyes):
                time, *rest = values[:, [0, *range(3 * number + 1, 3 * number + 4)]]
                frame = pl.DataFrame(dict(zip(("x_px", "y_px", "pupil"), rest, strict=True)))
                trial = None if stretch.trial is None else trials[stretch.trial]
                frames.append(
                    frame.with_columns(
                        time_ms=time, trial=pl.lit(trial, trials.dtype), eye=pl.lit(eye)
                    )
                )
    if not frames:
        return pl.DataFrame()
    return pl.concat(frames).with_columns(reader=pl.lit(source.reader))


def _parse(source: Source, offset: int, piece: bytes, eyes: int) -> pl.DataFrame | None:
    """Time, then x, y and pupil of each eye, for the sample lines of `piece`."""
    kept, position = [], 0
    for start in _other_lines(piece, 0).tolist():
        kept.append(piece[position:start])
        position = piece.find(b"\n", start) + 1 or len(piece)
    lines = b"".join([*kept, piece[position:]])
    if not lines:
        return None
    if not eyes:
        first = re.search(rb"(?m)^\d", piece)
        refuse(source, offset + (first.start() if first else 0), "has no START line above it")
    width = 1 + 3 * eyes
    values = _numbers(lines, width)
    if values is None:
        values = _numbers(re.sub(rb"[ \t]+", b"\t", lines), width)
    if values is None:
        field = rb"[ \t]+(?:\.|[-+]?\d*\.?\d+(?:e[-+]?\d+)?)"
        sample = rb"\d+(?:\.\d*)?(?:%b){%d}[ \t]+\d[\d.e+]*(?:\s|$)" % (field, width - 2)
        bad = re.search(rb"(?m)^(?=\d)(?!%b)" % sample, piece)
        refuse(source, offset + (bad.start() if bad else 0), "is not a whole sample")
    time = pl.col("0")
    return values.with_columns(
        # At 2000 Hz, whole milliseconds come twice.
        time + 0.5 * (time.diff() == 0).fill_null(False),
        *(pl.col(str(3 * eye + 3)).replace(0, None) for eye in range(eyes)),
    )


def _numbers(lines: bytes, width: int) -> pl.DataFrame | None:
    try:
        values = pl.read_csv(
            lines,
            has_header=False,
            separator="\t",
            quote_char=None,
            schema={str(column): pl.Float64 for column in range(width)},
            null_values=_DOTS,
            truncate_ragged_lines=True,
            extra_columns="ignore",
        )
    except pl.exceptions.PolarsError:
        return None
    return None if values[:, -1].has_nulls() else values
