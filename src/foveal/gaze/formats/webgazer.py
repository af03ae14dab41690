"""jsPsych's data, as JSON or CSV, with samples from its WebGazer extension."""

import json
from collections import Counter
from typing import Any

import polars as pl

from foveal.errors import InputError
from foveal.gaze.formats import columns
from foveal.gaze.formats.source import Source
from foveal.gaze.recording import Recording, assemble
from foveal.gaze.schema import BOX, TRIAL
from foveal.text.tables import Table

_DATA, _TARGETS = "webgazer_data", "webgazer_targets"
_NAMES = {"reader": (*columns.READER_NAMES, "run_id"), "trial": ("trial_index",)}
_SAMPLES = {"_row": pl.Int64, "time_ms": pl.Float64, "x_px": pl.Float64, "y_px": pl.Float64}
_AREAS = {"_row": pl.Int64, "area": pl.String, **dict.fromkeys(BOX, pl.Float64)}


def recognises(source: Source) -> bool:
    if _DATA in source.head:
        return True
    # Instructions and calibration may come before the first trial with gaze.
    return '"trial_index"' in source.head and _DATA in source.text


def read(source: Source) -> Recording:
    as_json = source.head.lstrip().startswith(("[", "{"))
    table = _json_table(source) if as_json else source.table([_DATA, "trial_index"])
    data, targets = table.require(_DATA, remedy="record with the extension"), table.find(_TARGETS)
    table = table.filter(columns.ids(table, data).is_not_null())
    found = columns.find_columns(source, table, _NAMES)
    keys = columns.convert(source, table, found)
    numbers = keys["trial"] if "trial" in found else pl.int_range(len(keys), eager=True)
    seen: Counter[tuple[str, str]] = Counter()
    names = []
    for key in zip(keys["reader"], numbers.cast(pl.String), strict=True):
        seen[key] += 1
        names.append(key[1] if seen[key] == 1 else f"{key[1]}#{seen[key]}")
    keys = keys.select("reader", trial=pl.Series(names, dtype=pl.String))

    samples, boxes = [], []
    for row, cell in enumerate(table.frame[data]):
        try:
            for sample in json.loads(cell):
                place = [None if sample[axis] is None else float(sample[axis]) for axis in "xy"]
                samples.append((row, float(sample["t"]), *place))
            shown = json.loads((table.frame[targets][row] if targets else None) or "{}")
            if isinstance(shown, list):  # before jsPsych 7
                shown = {box["selector"]: box for box in shown}
            for selector, box in (shown or {}).items():
                boxes.append((row, str(selector), *(float(box[side[:-3]]) for side in BOX)))
        except (ValueError, TypeError, KeyError, AttributeError, OverflowError, RecursionError):
            raise InputError(
                f"{source.path}, trial {names[row]}: each sample needs the numbers x, y and t, "
                "and each target left, top, right and bottom; export the data again"
            ) from None

    def keyed(rows: list[Any], schema: dict[str, Any]) -> pl.DataFrame:
        frame = pl.DataFrame(rows, schema, orient="row")
        return keys[frame["_row"]].hstack(frame.drop("_row"))

    spare = columns.spare_columns(table, [*found.values(), data, targets or ""])
    trials = keys.hstack(columns.variables(table, spare, TRIAL))
    frame = keyed(samples, _SAMPLES)
    areas = keyed(boxes, _AREAS).with_columns(label=pl.col("area"))
    return assemble(None, areas, trials, load_samples=lambda: frame)


def _json_table(source: Source) -> Table:
    """The trials with gaze as the table that jsPsych's CSV would be."""
    text = source.text.strip()
    trials: list[Any] = []
    position = 0
    try:
        while position < len(text):  # JATOS writes one array a line
            value, position = json.JSONDecoder().raw_decode(text, position)
            value = value.get("trials", [value]) if isinstance(value, dict) else value
            trials += value if isinstance(value, list) else []
            position += len(text[position : position + 99]) - len(
                text[position : position + 99].lstrip()
            )
    except json.JSONDecodeError as error:
        raise InputError(
            f"{source.path}, line {error.lineno}, column {error.colno}: the JSON is cut off or "
            "damaged; export it again"
        ) from None
    except (RecursionError, ValueError):
        raise InputError(f"{source.path} is nested too deeply for jsPsych's data") from None
    trials = [trial for trial in trials if isinstance(trial, dict) and trial.get(_DATA)]
    names = dict.fromkeys(name for trial in trials for name in trial)
    cells = {name: [_cell(trial.get(name)) for trial in trials] for name in names}
    lines = pl.int_range(1, len(trials) + 1, eager=True)
    return Table(source.path, pl.DataFrame(cells, dict.fromkeys(names, pl.String)), lines)


def _cell(value: Any) -> str | None:
    if isinstance(value, str):
        return value.encode(errors="replace").decode()
    return None if value is None else json.dumps(value)
