"""Turns a table's own columns into foveal's, for every format that is a table.

A format lists, for each target such as `duration_s`, the names that its files use. The target's
suffix gives the unit. A user's mapping has the same form and comes first.
"""

import re
from collections.abc import Iterable, Mapping, Sequence

import polars as pl

from foveal.errors import InputError
from foveal.gaze.formats.source import Source
from foveal.gaze.schema import BOX, SCANPATH, TRIAL, first_rows
from foveal.text.tables import MISSING, Table

Names = Mapping[str, Sequence[str]]

MS_PER = {"ms": 1.0, "s": 1e3, "us": 1e-3, "ns": 1e-6}
_TIMES = [f"{name}_{unit}" for name in ("start", "end", "duration", "time") for unit in MS_PER]
_PLACES = [f"{axis}_{unit}" for axis in "xy" for unit in ("px", "fraction")]
_TEXTS = ["reader", "trial", "eye", "area", "label"]
TARGETS = (*_TEXTS, *_TIMES, *_PLACES, "pupil", *BOX)
READER_NAMES = ("reader", "participant_id", "participant", "subject_id", "subject", "subj")
_EYES = {"l": "left", "r": "right", "both": "average", "binocular": "average"}


def find_columns(source: Source, table: Table, names: Names) -> dict[str, str]:
    """Target: the table's column, with at most one unit for each quantity."""
    found: dict[str, tuple[str, str]] = {}
    for target, name in source.options.columns.items():
        if target not in BOX or any(box in names for box in BOX):
            remedy = f"correct --column {target}={name}"
            found[_quantity(target)] = target, table.require(name, remedy=remedy)
    for target, spellings in names.items():
        if column := table.find(*spellings):
            found.setdefault(_quantity(target), (target, column))
    return dict(found.values())


def _quantity(target: str) -> str:
    return target.rpartition("_")[0] if target in (*_TIMES, *_PLACES) else target


def need(table: Table, found: Mapping[str, str], names: Names, *targets: str, remedy: str) -> None:
    """Refuse a table that lacks one of `targets` in every unit."""
    quantities = {_quantity(target) for target in found}
    for target in targets:
        if _quantity(target) not in quantities:
            table.require(*names[target], remedy=remedy)


def convert(source: Source, table: Table, found: Mapping[str, str]) -> pl.DataFrame:
    """The found columns in milliseconds and pixels, with a reader for every row."""
    columns = {"reader": pl.repeat(source.reader, table.frame.height, eager=True)}
    for target, column in found.items():
        quantity, _, unit = target.rpartition("_")
        if target == "label":
            columns[target] = table.text(column).str.normalize("NFC")
        elif target == "eye":
            columns[target] = ids(table, column).str.to_lowercase().replace(_EYES)
        elif target in _TEXTS:
            columns[target] = ids(table, column)
        elif target in _TIMES:
            columns[f"{quantity}_ms"] = (table.numbers(column) * MS_PER[unit]).round(6)
        elif target in _PLACES and unit == "fraction":
            size = source.screen("gives positions as fractions of the screen or image")
            columns[f"{quantity}_px"] = table.numbers(column) * size["xy".index(quantity)]
        else:
            columns[target] = table.numbers(column)
    if "reader" in found:
        table.refuse(columns["reader"].is_null(), found["reader"], "names no reader; fill it in")
    frame = pl.DataFrame(columns)
    if "duration_ms" not in columns and {"start_ms", "end_ms"} <= set(columns):
        frame = frame.with_columns(duration_ms=pl.col("end_ms") - pl.col("start_ms"))
    return frame.drop("end_ms", strict=False)


def ids(table: Table, column: str) -> pl.Series:
    """A column as text, null where it is empty or holds a mark for missing, such as a dot."""
    cells = table.text(column).str.normalize("NFC")
    return cells.set(cells.str.to_lowercase().is_in(MISSING).fill_null(False), None)


def convert_fixations(source: Source, table: Table, found: Mapping[str, str]) -> pl.DataFrame:
    """As `convert`, for rows that are fixations: each must have a duration."""
    frame = convert(source, table, found)
    column = next(found[t] for t in sorted(found) if _quantity(t) in ("duration", "end"))
    bad = ~(frame["duration_ms"] >= 0).fill_null(False)
    table.refuse(bad, column, "gives no duration; fill it in or remove the row")
    return frame


def convert_samples(
    source: Source, table: Table, found: Mapping[str, str], eyes: Mapping[str | None, Names]
) -> pl.DataFrame:
    """Samples of each eye in `eyes` whose position columns the table has, one under the other."""
    frames = []
    for eye, names in eyes.items():
        own = find_columns(source, table, names)
        if {"x", "y"} <= {_quantity(target) for target in own}:
            frame = convert(source, table, {**found, **own})
            frames.append(frame if "eye" in own else frame.with_columns(eye=pl.lit(eye, pl.String)))
    if not frames:
        wanted = " or ".join(spellings[0] for e in eyes.values() for spellings in [*e.values()][:1])
        raise InputError(f"{source.path} has no gaze positions; export {wanted}, and its Y, too")
    return pl.concat(frames, how="diagonal")


def presentations(stimulus: pl.Series, reader: pl.Series, *breaks: pl.Series) -> pl.Series:
    """Trial ids for rows in time order: the stimulus, with "#2" for its second showing."""
    stimulus = stimulus.str.normalize("NFC")
    frame = pl.DataFrame({str(i): key for i, key in enumerate([stimulus, reader, *breaks])})
    showing = pl.struct(pl.all()).rle_id().alias("showing")
    number = pl.col("showing").rank("dense").over("0", "1")
    again = pl.when(number > 1).then(pl.format("{}#{}", "0", number)).otherwise("0")
    return frame.with_columns(showing).select(again.alias("trial")).to_series()


def with_trials(
    table: Table, frame: pl.DataFrame, found: Mapping[str, str], clock: str
) -> tuple[pl.DataFrame, list[str]]:
    """`frame` with a trial in every row. Without a trial column, a `clock` reset starts one."""
    if "trial" in found:
        table.refuse(frame["trial"].is_null(), found["trial"], "names no trial; fill it in")
        return frame, []
    if clock not in frame.columns:
        return frame.with_columns(trial=1), []
    reset = (pl.col(clock).diff() < 0).fill_null(False).cum_sum() + 1
    frame = frame.with_columns(
        trial=reset.over([c for c in ("reader", "eye") if c in frame.columns])
    )
    if (frame["trial"] == 1).all():
        return frame, []
    return frame, [f"{table.path} names no trials, so a new one starts wherever time goes back"]


def refuse_overlaps(table: Table, fixations: pl.DataFrame) -> None:
    """One eye cannot be in two places: many overlaps mean that eyes or readers are mixed."""
    if "start_ms" not in fixations.columns:
        return
    keys = [key for key in SCANPATH if key in fixations.columns]
    early = (pl.col("start_ms").diff() < pl.col("duration_ms").shift() / 2).over(keys)
    ordered = fixations.with_columns(_line=table.lines).sort("start_ms", maintain_order=True)
    ordered = ordered.with_columns(_early=early)
    lines = ordered.filter(pl.col("_early") & (pl.col("_early").mean().over(keys) > 0.2))["_line"]
    if len(lines):
        raise InputError(
            f"{table.path}, line {lines.sort()[0]}: fixations of one trial overlap in time, as if "
            "rows were repeated, or eyes or readers mixed; name the column that tells them apart "
            "with --column eye=NAME (or reader=, trial=), or check the unit of time"
        )


def spare_columns(table: Table, used: Iterable[str], vendor: str | None = None) -> list[str]:
    """The columns that are neither `used`, nor empty, nor matched by the `vendor`'s pattern."""
    taken = set(used)
    return [
        column.name
        for column in table.frame
        if column.name not in taken
        and not (vendor and re.match(vendor, column.name.replace(" ", "_"), re.IGNORECASE))
        and column.null_count() < len(column)
    ]


def variables(table: Table, names: Iterable[str], taken: Iterable[str]) -> list[pl.Series]:
    """Typed columns, with a prefix on those whose name is `taken`."""
    clashes = set(taken)
    return [table.typed(n).alias(f"variable_{n}" if n in clashes else n) for n in names]


def trial_table(table: Table, frame: pl.DataFrame, spare: Sequence[str]) -> pl.DataFrame:
    """One row for each trial, with the `spare` columns that never change within one."""
    starts = frame.select(pl.struct(TRIAL).is_first_distinct()).to_series()
    first = first_rows(frame, TRIAL)
    outside = frame["trial"].is_null()
    steady = [
        n for n in spare if (table.frame[n].eq_missing(table.frame[n][first]) | outside).all()
    ]
    return frame.select(TRIAL).filter(starts).hstack(variables(table.filter(starts), steady, TRIAL))
