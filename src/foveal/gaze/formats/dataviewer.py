"""SR Research Data Viewer's fixation and interest-area reports."""

import polars as pl

from foveal.errors import InputError
from foveal.gaze import schema
from foveal.gaze.areas import check_areas
from foveal.gaze.formats import columns, plain
from foveal.gaze.formats.source import Source
from foveal.gaze.recording import Recording, assemble
from foveal.gaze.schema import OTHER_AREAS_SEPARATOR, TRIAL
from foveal.text.tables import Table

_KEYS = {
    "reader": ("RECORDING_SESSION_LABEL", "DATA_FILE", *columns.READER_NAMES),
    "trial": ("TRIAL_INDEX", "TRIAL_LABEL", "TRIAL_GROUP", "trial", "Text_ID"),
}
_FIXATIONS = {
    **_KEYS,
    "eye": ("EYE_USED", "EYE_TRACKED"),
    "index": ("CURRENT_FIX_INDEX",),
    "start_ms": ("CURRENT_FIX_START",),
    "duration_ms": ("CURRENT_FIX_DURATION",),
    "x_px": ("CURRENT_FIX_X",),
    "y_px": ("CURRENT_FIX_Y",),
    "area": ("CURRENT_FIX_INTEREST_AREA_ID",),
    "label": ("CURRENT_FIX_INTEREST_AREA_LABEL",),
}
_AREAS = {
    **_KEYS,
    "area": ("IA_ID",),
    "label": ("IA_LABEL",),
    "left_px": ("IA_LEFT",),
    "top_px": ("IA_TOP",),
    "right_px": ("IA_RIGHT",),
    "bottom_px": ("IA_BOTTOM",),
}
REPORTED = {
    "earliest_fixation_ms": "IA_FIRST_FIXATION_DURATION",
    "second_fixation_ms": "IA_SECOND_FIXATION_DURATION",
    "last_fixation_ms": "IA_LAST_FIXATION_DURATION",
    "first_run_ms": "IA_FIRST_RUN_DWELL_TIME",
    "first_pass_fixation_count": "IA_FIRST_RUN_FIXATION_COUNT",
    "regression_path_ms": "IA_REGRESSION_PATH_DURATION",
    "selective_go_past_ms": "IA_SELECTIVE_REGRESSION_PATH_DURATION",
    "total_ms": "IA_DWELL_TIME",
    "fixation_count": "IA_FIXATION_COUNT",
    "run_count": "IA_RUN_COUNT",
    "skipped": "IA_SKIP",
    "regression_in_count": "IA_REGRESSION_IN_COUNT",
    "regression_out_count": "IA_REGRESSION_OUT_COUNT",
    "regression_out_full_count": "IA_REGRESSION_OUT_FULL_COUNT",
}
# Data Viewer's own columns, as against the experiment's variables.
_VENDOR = (
    r"(CURRENT|NEXT|PREVIOUS)_(FIX|SAC)|IA_|IP_|INTEREST_AREA_|EYE_(USED|TRACKED)|GROUPING_"
    r"|TRIAL_(DWELL|FIXATION|IA_|TOTAL|LABEL|START)"
)
_REMEDY = "add it to the report and export again"


def recognises(source: Source) -> bool:
    return source.mentions("CURRENT_FIX_") or is_area_report(source)


def is_area_report(source: Source) -> bool:
    # OneStop's full fixation report repeats the IA_ columns beside each fixation.
    names = ("IA_ID", "IA_LABEL", *REPORTED.values())
    return source.mentions(*names) and not source.mentions("CURRENT_FIX_")


def read(source: Source) -> Recording:
    return _read_areas(source) if is_area_report(source) else _read_fixations(source)


def _table(source: Source, names: columns.Names) -> Table:
    table = source.table(
        [*(n for spellings in names.values() for n in spellings), *REPORTED.values()]
    )
    # An option of the export puts a sentence about each column under its name.
    if table.frame.height and all(len((cell or "").split()) > 3 for cell in table.frame.row(0)[:3]):
        return table.filter(table.lines > table.lines[0])
    return table


def _read_fixations(source: Source) -> Recording:
    table = _table(source, _FIXATIONS)
    names = dict(_FIXATIONS)
    if not table.find("CURRENT_FIX_DURATION") and table.find("CURRENT_FIX_START"):
        names["end_ms"] = ("CURRENT_FIX_END",)
    found = columns.find_columns(source, table, names)
    if "end_ms" not in found:
        columns.need(table, found, names, "duration_ms", remedy=_REMEDY)
    listed = table.find("CURRENT_FIX_INTEREST_AREAS")
    if "area" not in found and not listed:
        columns.need(table, found, names, "x_px", "y_px", remedy=_REMEDY)
    if "start_ms" not in found and "index" not in found:
        columns.need(table, found, names, "trial", remedy=_REMEDY)

    frame = columns.convert_fixations(source, table, found)
    if listed:
        frame = frame.with_columns(_all=table.frame[listed].str.extract_all(r"-?\d+"))
        if "area" not in found:
            frame = frame.with_columns(area=pl.col("_all").list.first())
        own = pl.concat_list(schema.as_ids(frame["area"]).cast(pl.String))
        others = pl.col("_all").list.set_difference(own).list.join(OTHER_AREAS_SEPARATOR)
        frame = frame.with_columns(other_areas=others.replace("", None))
        if frame["other_areas"].is_null().all():
            frame = frame.drop("other_areas")
    spare = columns.spare_columns(table, found.values(), _VENDOR)
    return plain.fixation_rows(table, frame, found, spare)


def _read_areas(source: Source) -> Recording:
    table = _table(source, _AREAS)
    found = columns.find_columns(source, table, _AREAS)
    columns.need(table, found, _AREAS, "area", remedy=_REMEDY)
    if table.frame.is_empty():
        raise InputError(f"{source.path} has no rows under its header; export it again")
    areas = columns.convert(source, table, {k: v for k, v in found.items() if k in _AREAS})
    areas = areas.with_columns(_id=table.numbers(found["area"], required=True))
    areas, notes = columns.with_trials(table, areas, found, "_id")
    areas = areas.drop("_id")

    reported = areas.select(*TRIAL, "area").with_columns(
        table.numbers(column).alias(measure)
        for measure, name in REPORTED.items()
        if (column := table.find(name))
    )
    if "skipped" in reported.columns:
        reported = reported.with_columns(pl.col("skipped") > 0)
    elif progressive := table.find("IA_FIRST_FIX_PROGRESSIVE"):
        reported = reported.with_columns(skipped=table.numbers(progressive).fill_null(0) == 0)
    if (x := table.find("IA_FIRST_FIXATION_X")) and "left_px" in found:
        reported = reported.with_columns(landing_px=table.numbers(x) - areas["left_px"])

    spare = columns.spare_columns(table, found.values(), _VENDOR)
    trials = columns.trial_table(table, areas, spare)
    varying = [name for name in spare if not {name, f"variable_{name}"} & set(trials.columns[2:])]
    areas = areas.hstack(columns.variables(table, varying, [*schema.AREAS, "shape"]))
    recording = assemble(None, areas, trials, reported=reported, notes=notes)
    check_areas(recording.areas, source.path)
    return recording
