"""SMI: BeGaze's event lists and tables, and the IDF converter's samples."""

import re

import polars as pl

from foveal.errors import InputError
from foveal.gaze.formats import columns
from foveal.gaze.formats.source import Source
from foveal.gaze.recording import Recording, assemble
from foveal.text import tables

_KEYS = {"reader": ("Participant",), "trial": ("Trial",)}
_EVENT_LIST = {
    **_KEYS,
    "start_us": ("Start",),
    "duration_us": ("Duration",),
    "x_px": ("Location X",),
    "y_px": ("Location Y",),
}
_EVENT_TABLE = {
    **_KEYS,
    "eye": ("Eye L/R",),
    "start_ms": ("Event Start Trial Time [ms]", "Event Start Raw Time [ms]"),
    "duration_ms": ("Event Duration [ms]",),
    "x_px": ("Fixation Position X [px]",),
    "y_px": ("Fixation Position Y [px]",),
}
_SAMPLES = {**_KEYS, "time_ms": ("RecordingTime [ms]",), "time_us": ("Time",)}
_EYES: dict[str | None, columns.Names] = {
    eye: {
        f"{axis.lower()}_px": (f"{letter} POR {axis} [px]", f"Point of Regard {word} {axis} [px]")
        for axis in "XY"
    }
    for eye, letter, word in (
        ("left", "L", "Left"),
        ("right", "R", "Right"),
        ("average", "B", "Binocular"),
    )
}
_LISTED = re.compile(r"^Fixation ([LRB])[\t,;]", re.MULTILINE)
_REMEDY = "add it to the export"


def recognises(source: Source) -> bool:
    names = ("L POR X", "R POR X", "B POR X", "Point of Regard", "Fixation Position X")
    return source.mentions(*names, "Table Header for Fixations") or bool(
        _LISTED.search(source.head)
    )


def read(source: Source) -> Recording:
    if named := re.search(r"^(?:## )?Subject:[\t ,;]*(\w.*)", source.text[:20_000], re.MULTILINE):
        source = Source(source.path, named[1].strip("\t;, "), source.options)
    size = re.search(r"^(?:## )?Calibration Area:\D*([0-9]+)\D+([0-9]+)", source.head, re.MULTILINE)
    screen = (float(size[1]), float(size[2])) if size else None
    if source.mentions("Table Header for Fixations") or _LISTED.search(source.head):
        return assemble(_event_list(source), screen_px=screen)
    events = source.mentions("Fixation Position X")
    names = _EVENT_TABLE if events else _SAMPLES
    table = source.table([name for spelled in names.values() for name in spelled], ragged=True)
    if kind := table.find("Type", "Category Group", *(["Category"] if events else [])):
        kind = table.require("Category") if events else kind
        wanted = ["fixation"] if events else ["smp", "eye"]
        table = table.filter(table.text(kind).str.to_lowercase().is_in(wanted).fill_null(False))
    found = columns.find_columns(source, table, names)
    keys = columns.convert(source, table, {k: v for k, v in found.items() if k in _KEYS})
    keys = keys if "trial" in found else keys.with_columns(trial=1)
    stimulus = table.find("Stimulus")
    trials = columns.trial_table(table, keys, [stimulus] if stimulus else [])
    trials = trials.rename({stimulus: "stimulus"} if stimulus else {}, strict=False)
    one_trial = {} if "trial" in found else {"trial": 1}
    if events:
        columns.need(table, found, names, "duration_ms", "y_px", remedy=_REMEDY)
        fixations = columns.convert_fixations(source, table, found).with_columns(**one_trial)
        columns.refuse_overlaps(table, fixations)
        return assemble(fixations, trials=trials, screen_px=screen)
    columns.need(table, found, names, "time_ms", remedy=_REMEDY)
    samples = columns.convert_samples(source, table, found, _EYES).with_columns(**one_trial)
    tracked = (pl.col("x_px") != 0) | (pl.col("y_px") != 0)  # a lost eye is written as 0, 0
    samples = samples.with_columns(pl.when(tracked).then(pl.col("x_px", "y_px")))
    return assemble(trials=trials, screen_px=screen, load_samples=lambda: samples)


def _event_list(source: Source) -> pl.DataFrame:
    """The fixations of a list whose kinds of event each have their own columns."""
    lines = source.text.split("\n")
    header = next((i for i, line in enumerate(lines) if "location x" in line.lower()), None)
    layout = None if header is None else tables.sniff(lines[header], ["Location X"])
    if header is None or layout is None:
        raise InputError(f"{source.path} has no 'Table Header for Fixations'; export it again")
    text = "\n".join(line if line.startswith("Fixation ") else "" for line in lines)
    table = tables.parse_table(
        source.path, text, tables.Layout(layout.separator, header, layout.names)
    )
    found = columns.find_columns(source, table, _EVENT_LIST)
    columns.need(table, found, _EVENT_LIST, "trial", "duration_us", "y_px", remedy=_REMEDY)
    eyes = {"L": "left", "R": "right", "B": "average"}
    eye = table.text(layout.names[0]).str.slice(-1).replace(eyes)
    return columns.convert_fixations(source, table, found).with_columns(eye=eye)
