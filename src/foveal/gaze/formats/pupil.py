"""Pupil Labs: Core's exports from Pupil Player, and Neon's from Pupil Cloud."""

import re

import polars as pl

from foveal.gaze.formats import columns
from foveal.gaze.formats.source import Source, UnknownFormatError
from foveal.gaze.recording import Recording, assemble

_MIN_CONFIDENCE = 0.6
_CORE = {
    "time_s": ("gaze_timestamp",),
    "start_s": ("start_timestamp",),
    "duration_ms": ("duration",),
    "x_fraction": ("x_norm", "norm_pos_x"),
    "y_fraction": ("y_norm", "norm_pos_y"),
}
_NEON = {
    "reader": ("recording id",),
    "trial": ("section id",),
    "time_ns": ("timestamp [ns]",),
    "start_ns": ("start timestamp [ns]",),
    "duration_ms": ("duration [ms]",),
    "x_px": ("fixation x [px]", "gaze position in reference image x [px]", "gaze x [px]"),
    "y_px": ("fixation y [px]", "gaze position in reference image y [px]", "gaze y [px]"),
    "x_fraction": ("fixation x [normalized]", "gaze position on surface x [normalized]"),
    "y_fraction": ("fixation y [normalized]", "gaze position on surface y [normalized]"),
}


def _is_core(source: Source) -> bool:
    return source.mentions("norm_pos_x", "x_norm") and source.mentions(
        "gaze_timestamp", "start_timestamp", "pupil_timestamp"
    )


def recognises(source: Source) -> bool:
    neon = source.mentions("timestamp [ns]", "start timestamp [ns]")
    return _is_core(source) or (neon and source.mentions(*_NEON["x_px"], *_NEON["x_fraction"]))


def read(source: Source) -> Recording:
    if source.mentions("pupil_timestamp"):
        raise UnknownFormatError(f"{source.path} holds pupil positions; use the gaze positions")
    core = _is_core(source)
    names = _CORE if core else _NEON
    table = source.table([name for spelled in names.values() for name in spelled])
    found = columns.find_columns(source, table, names)
    sampled = "duration_ms" not in found and not {"start_s", "start_ns"} & set(found)
    timing = next(iter(_CORE)) if core else "time_ns"
    needed = [timing if sampled else "duration_ms", "x_fraction", "y_fraction"]
    columns.need(table, found, names, *needed, remedy="export the file again with all its columns")

    frame = (columns.convert if sampled else columns.convert_fixations)(source, table, found)
    frame = frame.with_columns(eye=pl.lit("average"))
    if "reader" not in found:
        frame = frame.with_columns(reader=pl.lit(_reader(source)))
    if "trial" not in found:
        surface = re.search(r"on_surface_(.+?)\.", source.path.name)
        frame = frame.with_columns(trial=pl.lit(surface[1] if surface else "1"))
    if core:
        frame = source.from_top_left(frame, "bottom-left")
    mapped = source.mentions("on_surf", "gaze detected", "fixation detected")
    notes = [] if mapped else [f"{source.path}: positions are in the scene camera's moving image"]

    if sampled:
        if confidence := table.find("confidence"):
            sure = table.numbers(confidence) >= _MIN_CONFIDENCE
            frame = frame.with_columns(pl.when(sure).then(pl.col("x_px", "y_px")))
        trials = frame.select("reader", "trial").unique(maintain_order=True)
        return assemble(trials=trials, notes=notes, load_samples=lambda: frame)
    if number := table.find("fixation_id"):  # on a surface, a fixation has a row for each frame
        frame = frame.with_columns(_number=table.text(number))
        event = ["reader", "trial", "_number"]
        frame = frame.with_columns(pl.col("x_px", "y_px").mean().over(event))
        frame = frame.unique(event, keep="first", maintain_order=True).drop("_number")
    return assemble(frame.drop("time_ms", strict=False), notes=notes)


def _reader(source: Source) -> str:
    """Player's own file names say nothing, so the recording's folder names the reader."""
    if not re.fullmatch(
        r"(fixations|gaze(_positions)?)(_on_surface_.*)?\.csv(\.gz)?", source.path.name.lower()
    ):
        return source.reader
    parts = list(source.path.resolve().parent.parts)
    if parts[-1] == "surfaces":
        parts.pop()
    return (
        parts[-3]
        if len(parts) > 2 and parts[-2] == "exports" and parts[-1].isdigit()
        else parts[-1]
    )
