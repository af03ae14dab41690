"""BIDS eye tracking: a headerless table for each eye, described by JSON files."""

import json
import re
from pathlib import Path
from typing import Any

import numpy as np
import polars as pl

from foveal.errors import InputError
from foveal.gaze.formats import columns
from foveal.gaze.formats.source import Origin, Source, UnknownFormatError
from foveal.gaze.recording import Recording, assemble
from foveal.gaze.schema import TRIAL
from foveal.text import tables
from foveal.text.tables import Layout, Table

_NAME = re.compile(r"(.+)_physio\.tsv(\.gz)?")
_METRES = {"m": 1.0, "cm": 0.01, "mm": 0.001}
_TIME_UNITS = {"µs": "us", "μs": "us", "second": "s", "millisecond": "ms", "microsecond": "us"}
_ORIGINS: dict[str, Origin] = {"top left": "top-left", "bottom left": "bottom-left"}


def recognises(source: Source) -> bool:
    return _NAME.fullmatch(source.path.name) is not None


def read(source: Source) -> Recording:
    try:
        return _read(source)
    except (TypeError, AttributeError, IndexError, ZeroDivisionError) as error:
        raise InputError(
            f"a JSON file that describes {source.path} has a value of the wrong kind; check it "
            "with the BIDS validator"
        ) from error


def _read(source: Source) -> Recording:
    path = source.path
    stem = path.name.rpartition("_physio")[0]
    about = _sidecar(path, stem, "physio")
    if not about:
        raise InputError(f"{path} has no column names; put {stem}_physio.json beside it")
    if "x_coordinate" not in about.get("Columns", ()):
        raise UnknownFormatError(f"{path} is not eye tracking: its Columns have no x_coordinate")
    if about.get("SampleCoordinateSystem", "gaze-on-screen") != "gaze-on-screen":
        raise InputError(f"{path} is not in screen positions; convert it to gaze-on-screen")
    display = _sidecar(path, stem, "events").get("StimulusPresentation", {})
    size = display.get("ScreenResolution")
    screen = (size[0] + 0.0, size[1] + 0.0) if isinstance(size, list) else None

    table = _headerless(path, about, source.options.encoding)
    unit = str(about.get("timestamp", {}).get("Units"))
    unit = _TIME_UNITS.get(unit.removesuffix("s"), _TIME_UNITS.get(unit, unit))
    if unit in columns.MS_PER and table.find("timestamp"):
        time = table.numbers("timestamp", required=True) * columns.MS_PER[unit]
    elif "SamplingFrequency" in about:
        time = pl.int_range(table.frame.height, eager=True) * (1000 / about["SamplingFrequency"])
    else:
        raise InputError(f"{stem}_physio.json gives no Units for timestamp; add them")
    samples = pl.DataFrame({"time_ms": time.round(6)})
    for number, axis in enumerate("xy"):
        name = table.require(f"{axis}_coordinate", remedy="list it under Columns")
        scale = _pixels_per_unit(source, name, about, display, screen, number)
        samples = samples.with_columns((table.numbers(name) * scale).alias(f"{axis}_px"))
    if pupil := table.find("pupil_size"):
        samples = samples.with_columns(pupil=table.numbers(pupil))
    origin = source.options.origin or _ORIGINS.get(" ".join(display.get("ScreenOrigin", ())))
    if origin is None:
        raise InputError(
            f"{path}: the ScreenOrigin in its _events.json is missing or leaves the direction of "
            "y open; give --origin top-left, bottom-left, centre-up or centre-down"
        )
    samples = source.from_top_left(samples, origin, screen)

    entities = stem.split("_")
    reader = next((e for e in entities if e.startswith("sub-")), source.reader)
    run = "_".join(e for e in entities if not e.startswith(("sub-", "recording-"))) or "1"
    eye = {"cyclopean": "average"}.get(about.get("RecordedEye", ""), about.get("RecordedEye"))
    run_start_ms = (time[0] if len(time) else 0) - 1000 * about.get("StartTime", 0)
    trials = _trials(source, stem, run, run_start_ms).with_columns(reader=pl.lit(reader))

    def placed(frame: pl.DataFrame, clock: str) -> pl.DataFrame:
        spans = trials.select("trial", "_from", "_to").sort("_from")
        frame = frame.sort(clock).join_asof(spans, left_on=clock, right_on="_from")
        trial = pl.when(pl.col(clock) < pl.col("_to")).then("trial")
        named = {"reader": pl.lit(reader), "eye": pl.lit(eye, pl.String), "trial": trial}
        return frame.with_columns(**named).drop("_from", "_to")

    fixations = _fixations(source, stem, samples, columns.MS_PER.get(unit))
    samples = placed(samples, "time_ms")
    return assemble(
        None if fixations is None else placed(fixations, "start_ms"),
        trials=trials.drop("_from", "_to"),
        screen_px=screen,
        load_samples=lambda: samples,
    )


def _sidecar(path: Path, stem: str, suffix: str) -> dict[str, Any]:
    """The JSON that applies to a file. Nearer files override those in the folders above."""
    entities = set(stem.split("_"))
    folders = [path.parent]
    if path.resolve().parent.parent.name.startswith(("sub-", "ses-")):
        folders += list(path.resolve().parents)[1 : 3 + ("_ses-" in stem)]
    merged: dict[str, Any] = {}
    for folder in reversed(folders):
        for file in sorted(folder.glob(f"*{suffix}.json"), key=lambda file: len(file.name)):
            *named, last = file.stem.split("_")
            if last == suffix and entities.issuperset(named):
                try:
                    merged.update(json.loads(tables.load_text(file)))
                except (ValueError, RecursionError) as error:
                    raise InputError(f"{file} is not valid JSON ({error}); mend it") from error
    return merged


def _headerless(path: Path, about: dict[str, Any], encoding: str | None) -> Table:
    layout = Layout("\t", -1, [str(name) for name in dict.fromkeys(about["Columns"])])
    return tables.parse_table(path, tables.load_text(path, encoding), layout)


def _pixels_per_unit(
    source: Source,
    name: str,
    about: dict[str, Any],
    display: dict[str, Any],
    screen: tuple[float, float] | None,
    axis: int,
) -> float:
    unit = str(about.get(name, {}).get("Units")).lower()
    if unit in ("pixel", "pixels", "px"):
        return 1.0
    if unit in _METRES and isinstance(display.get("ScreenSize"), list):
        size = source.screen(f"gives positions in {unit} on the screen", screen)
        return float(_METRES[unit] * size[axis] / display["ScreenSize"][axis])
    raise InputError(
        f"{source.path}: the Units of {name} are {unit}; give pixels, or m, cm or mm "
        "with a ScreenSize"
    )


def _trials(source: Source, stem: str, run: str, run_start_ms: float) -> pl.DataFrame:
    """A trial for each task event that lasts, if none overlaps another; else one for the run."""
    whole = pl.DataFrame({"trial": [run], "_from": [-np.inf], "_to": [np.inf]})
    path = source.path.with_name(re.sub(r"_recording-[^_]*", "", stem) + "_events.tsv")
    if not path.is_file():
        return whole
    events = tables.read_table(path, expect=["onset", "duration"], encoding=source.options.encoding)
    onset, duration = (events.require(name) for name in ("onset", "duration"))
    events = events.filter(events.numbers(duration).fill_null(0) > 0)
    start = run_start_ms + 1000 * events.numbers(onset, required=True)
    end = start + 1000 * events.numbers(duration)
    if start.is_empty() or (start < end.shift() - 1).any():
        return whole
    names = [f"{run}_{number}" for number in range(1, len(start) + 1)]
    variables = columns.variables(events, columns.spare_columns(events, [onset, duration]), TRIAL)
    return pl.DataFrame({"trial": names, "_from": start, "_to": end}).hstack(variables)


def _fixations(
    source: Source, stem: str, samples: pl.DataFrame, ms_per_tick: float | None
) -> pl.DataFrame | None:
    """The tracker's own fixations, each at the mean position of its samples."""
    path = source.path.with_name(source.path.name.replace("_physio.", "_physioevents."))
    about = _sidecar(path, stem, "physioevents")
    on_clock = about.get("OnsetSource", about.get("ForeignIndexColumn")) == "timestamp"
    if not (
        path.is_file() and on_clock and ms_per_tick and "trial_type" in about.get("Columns", ())
    ):
        return None
    events = _headerless(path, about, source.options.encoding)
    events = events.filter(events.text("trial_type").eq_missing("fixation"))
    start = (events.numbers(events.require("onset"), required=True) * ms_per_tick).round(6)
    duration = (events.numbers(events.require("duration"), required=True) * 1000).round(6)
    fixations = pl.DataFrame({"start_ms": start, "duration_ms": duration}).sort("start_ms")
    places = (
        samples.sort("time_ms")
        .join_asof(fixations, left_on="time_ms", right_on="start_ms")
        .filter(pl.col("time_ms") < pl.col("start_ms") + pl.col("duration_ms"))
        .group_by("start_ms")
        .agg(pl.col("x_px", "y_px").mean())
    )
    return fixations.join(places, "start_ms", "left", maintain_order="left")
