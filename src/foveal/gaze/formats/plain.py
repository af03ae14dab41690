"""Any table of fixations, samples or word boxes: in foveal's column names, or mapped to them."""

import polars as pl

from foveal.gaze import schema
from foveal.gaze.areas import areas_of_fixations
from foveal.gaze.formats import columns
from foveal.gaze.formats.source import Source
from foveal.gaze.recording import Recording, assemble
from foveal.gaze.schema import BOX, TRIAL
from foveal.text.tables import Table

_KEYS = {"reader": columns.READER_NAMES, "trial": ("trial", "trial_id", "trial_index")}
_NAMES = {target: (target,) for target in columns.TARGETS if target not in BOX} | _KEYS
_AREA_NAMES = {
    **_KEYS,
    "area": ("area", "area_id", "id"),
    "label": ("label", "word", "text"),
    **{side: (side, side.removesuffix("_px")) for side in BOX},
}
_SIZE_NAMES = {name: (f"{name}_px", name) for name in ("x", "y", "width", "height")}
_REMEDY = "name its column with --column, as in --column duration_ms=dur --column x_px=x"


def is_claimed(source: Source) -> bool:
    """Whether a time has foveal's name or the user's, whatever else the table resembles."""
    timed = ("duration", "end", "time")
    mapped = [name for target, name in source.options.columns.items() if target.startswith(timed)]
    return source.has(*mapped) or (source.has("duration_ms") and source.has("x_px", "area"))


def recognises(source: Source) -> bool:
    mapped = [name for target, name in source.options.columns.items() if target not in _KEYS]
    timed = [t for t in columns.TARGETS if t.startswith(("duration", "end", "time"))]
    return source.has(*mapped, *timed, "x_px")


def read(source: Source) -> Recording:
    table = source.table(columns.TARGETS)
    found = columns.find_columns(source, table, _NAMES)
    quantities = {target.split("_")[0] for target in found}
    sampled = "time" in quantities and not quantities & {"duration", "end"}
    if not sampled:
        timing = (
            "start_ms" if "end" in quantities and "duration" not in quantities else "duration_ms"
        )
        columns.need(table, found, _NAMES, timing, remedy=_REMEDY)
    if sampled or "area" not in found or quantities & {"x", "y"}:
        columns.need(table, found, _NAMES, "x_px", "y_px", remedy=_REMEDY)

    frame = (columns.convert if sampled else columns.convert_fixations)(source, table, found)
    if "x_px" in frame.columns:
        frame = source.from_top_left(frame, source.options.origin or "top-left")
    spare = columns.spare_columns(table, found.values())
    if not sampled:
        if "start_ms" not in frame.columns:
            frame = frame.rename({"time_ms": "start_ms"}, strict=False)
        return fixation_rows(table, frame, found, spare)
    frame, notes = columns.with_trials(table, frame, found, "time_ms")
    trials = columns.trial_table(table, frame, spare)
    return assemble(trials=trials, notes=notes, load_samples=lambda: frame)


def fixation_rows(
    table: Table, frame: pl.DataFrame, found: dict[str, str], spare: list[str]
) -> Recording:
    """A recording of a table with one fixation in each row. An `index` column orders them."""
    clock = "index" if "index" in frame.columns else "start_ms"
    frame, notes = columns.with_trials(table, frame, found, clock)
    columns.refuse_overlaps(table, frame)
    trials = columns.trial_table(table, frame, spare)
    if clock == "index":
        frame = frame.sort(schema.first_rows(frame, TRIAL), "index", maintain_order=True)
    kept = [name for name in (*schema.FIXATIONS, "other_areas", "label") if name in frame.columns]
    return areas_of_fixations(assemble(frame.select(kept), trials=trials, notes=notes))


def read_areas(source: Source) -> pl.DataFrame:
    """Word boxes by their edges, or by x, y, width and height; or just ids and labels."""
    table = source.table([name for names in _AREA_NAMES.values() for name in names])
    found = columns.find_columns(source, table, _AREA_NAMES)
    sized = {key: column for key, names in _SIZE_NAMES.items() if (column := table.find(*names))}
    by_size = len(sized) == len(_SIZE_NAMES) and not set(BOX) <= set(found)
    if not by_size and (set(BOX) & set(found) or not {"area", "label"} <= set(found)):
        remedy = f"word boxes need label, {', '.join(BOX)}; rename the columns"
        columns.need(table, found, _AREA_NAMES, *BOX, remedy=remedy)
    areas = columns.convert(source, table, {k: v for k, v in found.items() if k not in BOX})
    if by_size:
        x, y, width, height = (table.numbers(name, required=True) for name in sized.values())
        areas = areas.with_columns(left_px=x, top_px=y, right_px=x + width, bottom_px=y + height)
    elif set(BOX) <= set(found):
        areas = areas.with_columns(**{s: table.numbers(found[s], required=True) for s in BOX})
    for key in {"trial", "area"} & set(found):
        table.refuse(areas[key].is_null(), found[key], f"names no {key}; fill it in")
        areas = areas.with_columns(schema.as_ids(areas[key]))
    spare = columns.spare_columns(table, [*found.values(), *(sized.values() if by_size else ())])
    areas = areas.hstack(columns.variables(table, spare, [*schema.AREAS, "shape"]))
    return areas if "reader" in found else areas.drop("reader")
