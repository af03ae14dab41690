"""Tobii Pro Lab and Tobii Studio exports: rows are samples, or fixations in Studio's list."""

import re
from functools import partial

import polars as pl

from foveal.errors import InputError
from foveal.gaze.formats import columns
from foveal.gaze.formats.source import Source
from foveal.gaze.recording import Recording, assemble
from foveal.text.tables import Table

_PIXELS = ("[DACS px]", "(ADCSpx)", "", "[px]", "[MCS px]")
_TIME = {"time_us": ("Recording timestamp [μs]", "Recording timestamp [us]")}
_TIME_MS = ("Recording timestamp [ms]", "Recording timestamp", "Timestamp")
_KEYS = {"reader": ("Participant name",), **_TIME, "time_ms": _TIME_MS}
_DURATION = ("Gaze event duration", "Eye movement event duration", "FixationDuration")
_STIMULUS = ("Presented Stimulus name", "Presented Media name", "MediaName", "StimuliName")
_INDEX = ("Eye movement type index", "FixationIndex")
_VENDOR = (
    r"(Recording|Gaze|Fixation|Mapped|Eye_?(movement|pos|open|tracker)|Pupil|Validity|AOI|Export"
    r"|Average_(cal|val)|Original|Presented|Computer|Sensor|Event|Mouse|Saccad|Media|Distance)"
)


def _point(*stems: str) -> dict[str, tuple[str, ...]]:
    names = {}
    for axis in "XY":
        spelled = [f"{stem} {axis} {unit}".strip() for unit in _PIXELS for stem in stems]
        names[f"{axis.lower()}_px"] = tuple(spelled)
        names[f"{axis.lower()}_fraction"] = tuple(f"{stem} {axis} [MCS norm]" for stem in stems)
    return names


_FIXATIONS = {
    **_KEYS,
    "duration_ms": (*_DURATION, *(f"{name} [ms]" for name in _DURATION)),
    **_point("Fixation point", "MappedFixationPoint"),
}
_EYES: dict[str | None, columns.Names] = {
    eye: {
        **_point(f"Gaze point {eye}"),
        "pupil": (f"Pupil diameter {eye}", f"Pupil diameter {eye} [mm]"),
    }
    for eye in ("left", "right")
}


def recognises(source: Source) -> bool:
    names = ("Eye movement type", "Gaze point X", "Gaze point left X", "MappedFixationPointX")
    return source.mentions(*names, "Fixation point X", "GazeEventType")


def _rows(source: Source) -> tuple[Table, pl.DataFrame]:
    """The eye tracker's rows, and the reader, trial and time of each."""
    table = source.table([name for names in _FIXATIONS.values() for name in names])
    if sensor := table.find("Sensor"):
        table = table.filter(table.text(sensor).str.contains("(?i)eye").fill_null(False))
    found = columns.find_columns(source, table, _KEYS)
    columns.need(table, found, _KEYS, "time_ms", remedy="add it to the export")
    keys = columns.convert(
        source, table, {k: v for k, v in found.items() if k in (*_KEYS, "trial")}
    )
    if "reader" not in found and (named := re.search(r"^Subject:\s*(\S.*)", table.preamble, re.M)):
        keys = keys.with_columns(reader=pl.lit(named[1].strip("\t;, ")))
    if "time_ms" in found and "[" not in found["time_ms"] and _in_microseconds(table, keys):
        keys = keys.with_columns(pl.col("time_ms") / 1000)
    session = table.find("Recording name")
    keys = keys.with_columns(_session=table.text(session) if session else pl.lit(""))
    if "trial" not in keys.columns:
        stimulus = table.find(*_STIMULUS)
        shown = table.text(stimulus) if stimulus else pl.repeat("1", len(keys), eager=True)
        trial = columns.presentations(shown, keys["reader"], keys["_session"])
        keys = keys.with_columns(trial=trial, **({"stimulus": shown} if stimulus else {}))
    return table, keys


def _in_microseconds(table: Table, keys: pl.DataFrame) -> bool:
    """Whether bare timestamps step too far to be milliseconds.

    Trackers sample every 0.8 to 33 ms, and a list of fixations steps by about their duration.
    """
    steps = keys["time_ms"].diff()
    step = steps.filter(steps > 0).median()
    duration = table.find(*_FIXATIONS["duration_ms"])
    listed = duration is not None and not table.find("Eye movement type", "GazeEventType")
    one_row_each = listed or (
        table.find(*_INDEX) and table.text(table.require(*_INDEX)).is_unique().all()
    )
    return isinstance(step, float) and step > (20_000 if one_row_each else 400)


def read(source: Source) -> Recording:
    table, keys = _rows(source)
    spare = columns.spare_columns(table, [table.find("Participant name") or ""], _VENDOR)
    trials = columns.trial_table(table, keys, [name for name in spare if name != "Timestamp"])
    if "stimulus" in keys.columns and "stimulus" not in trials.columns:
        shown = keys.select("reader", "trial", "stimulus").unique(["reader", "trial"])
        trials = trials.join(shown, ["reader", "trial"], maintain_order="left")
    found = columns.find_columns(source, table, _FIXATIONS)
    index = table.find(*_INDEX)
    fixations = None
    if index and {"x_px", "x_fraction"} & set(found):
        columns.need(table, found, _FIXATIONS, "y_px", "duration_ms", remedy="add it to the export")
        numbered = table.numbers(index)
        fixated = numbered.is_not_null()
        if kind := table.find("Eye movement type", "GazeEventType"):
            fixated &= table.text(kind).str.to_lowercase().eq_missing("fixation")
        elif not table.find("FixationIndex"):
            table.require("Eye movement type", remedy="add it to the export")
        event = pl.struct("reader", "_session", pl.when(fixated).then(numbered).alias("index"))
        first = fixated & keys.select(event.is_first_distinct()).to_series()
        own = {k: v for k, v in found.items() if k.startswith(("duration", "x_", "y_"))}
        fixations = columns.convert_fixations(source, table.filter(first), own).drop("reader")
        starts = keys.filter(first).select("reader", "trial", start_ms="time_ms")
        fixations = starts.hstack(fixations).with_columns(eye=pl.lit("average"))
    sampled = source.mentions("Gaze point")
    if fixations is None and not sampled:
        raise InputError(
            f"{source.path} has neither fixations nor gaze points; export it again with "
            f"{_INDEX[0]}, {_DURATION[0]} and Fixation point X and Y"
        )
    return assemble(
        fixations,
        trials=trials,
        screen_px=_screen(table),
        load_samples=partial(_samples, source.fresh()) if sampled else None,
    )


def _screen(table: Table) -> tuple[float, float] | None:
    if stated := re.search(r"Screen resolution:\s*([0-9]+) x ([0-9]+)", table.preamble):
        return float(stated[1]), float(stated[2])
    width, height = (table.find(f"Recording resolution {side}") for side in ("width", "height"))
    if width and height and table.frame.height:
        return table.numbers(width, required=True)[0], table.numbers(height, required=True)[0]
    return None


def _samples(source: Source) -> pl.DataFrame:
    table, keys = _rows(source)
    samples = columns.convert_samples(source, table, {}, {"average": _point("Gaze point"), **_EYES})
    repeated = pl.concat([keys] * (len(samples) // max(len(keys), 1)) or [keys])
    return samples.with_columns(repeated.select("reader", "trial", "time_ms"))
