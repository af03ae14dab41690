"""Joins a table of interest areas to a recording's trials and fixations."""

from dataclasses import replace
from pathlib import Path

import polars as pl

from foveal.errors import InputError
from foveal.gaze import schema
from foveal.gaze.assignment import assign
from foveal.gaze.recording import Recording
from foveal.gaze.schema import BOX, OTHER_AREAS_SEPARATOR, TRIAL, align, conform, name_trials

_AREA = [*TRIAL, "area"]


def attach_areas(recording: Recording, areas: pl.DataFrame, reassign: bool = False) -> Recording:
    """`recording` with these areas in place of its own.

    The recording's own assignment is kept if it refers to these areas, unless `reassign` is set.
    Otherwise fixations are assigned from their coordinates.
    """
    areas = _for_each_trial(areas, recording.trials)
    fixations, areas, own = align([recording.fixations, areas, recording.areas], "area")
    notes = []
    shift = None
    assigned = fixations["area"].is_not_null().any()
    if assigned and not reassign:
        shift = _id_shift(fixations, own, areas)
    if shift is None:
        fixations = _assign_by_position(fixations, areas, bool(assigned and not reassign))
        if assigned and not reassign:
            notes.append("the file's area ids are not those of the areas given, so positions count")
    elif shift:
        fixations = _shifted(fixations, shift)
        notes.append(f"the fixations' area ids were shifted by {shift:+d} to match the areas' ids")
    return replace(recording, fixations=fixations, areas=areas).noting(*notes)


def areas_of_fixations(recording: Recording) -> Recording:
    """For fixations that name their areas: those areas, which leaves out any never fixated."""
    fixations = recording.fixations
    named = fixations.select(*_AREA, *(["label"] if "label" in fixations.columns else []))
    named = pl.concat([named, every_hit(fixations).select(_AREA)], how="diagonal")
    areas = named.drop_nulls("area").unique(_AREA, keep="first", maintain_order=True)
    fixations = fixations.drop("label", strict=False)
    areas = conform(areas, schema.AREAS).with_columns(areas.select(_AREA))  # keeps the ids' types
    return replace(recording, fixations=fixations, areas=areas)


def every_hit(fixations: pl.DataFrame) -> pl.DataFrame:
    """`fixations` with one row for each area that a fixation is in; `area` itself comes first."""
    hits = fixations.drop_nulls("area")
    if "other_areas" not in fixations.columns:
        return hits
    others = pl.col("other_areas").str.split(OTHER_AREAS_SEPARATOR)
    more = hits.drop_nulls("other_areas").with_columns(area=others).explode("area")
    return pl.concat([hits, more.with_columns(pl.col("area").cast(fixations["area"].dtype))])


def _for_each_trial(areas: pl.DataFrame, trials: pl.DataFrame) -> pl.DataFrame:
    """Copy areas to the trials that they belong to, by reader, trial or trial variables."""
    if not {"area", "label", "left_px"} & set(areas.columns):
        raise InputError(f"the areas need the columns label, {', '.join(BOX)}")
    own = [name for name in schema.AREAS if name not in TRIAL]
    keys = [name for name in trials.columns if name in areas.columns and name not in own]
    if "trial" in keys:
        areas = areas.drop(name for name in keys if name not in TRIAL)
        keys = [name for name in keys if name in TRIAL]
    if "reader" in keys:
        areas = areas.with_columns(pl.col("reader").cast(pl.String))
    if "area" not in areas.columns:
        number = pl.int_range(1, pl.len() + 1)
        areas = areas.with_columns(area=number.over(keys) if keys else number)

    names = {key: f"_key_{key}" for key in keys}
    keyed = trials.select(*TRIAL, **{new: _as_key(trials[key]) for key, new in names.items()})
    areas = areas.with_columns(**{new: _as_key(areas[key]) for key, new in names.items()}).drop(
        keys
    )
    on = list(names.values()) or None
    joined = keyed.join(areas, on, "inner" if on else "cross", maintain_order="left_right")
    if joined.is_empty() and len(trials):
        found, wanted = (frame.select(on or []).head(1).rows() for frame in (areas, keyed))
        raise InputError(
            f"no area belongs to a trial of the recording: their {', '.join(keys)} is {found} "
            f"where it has {wanted}; make these agree"
            if on and found
            else "the table of areas has no rows"
        )
    joined = conform(joined.drop(names.values()), schema.AREAS)
    joined = joined.with_columns(pl.col("trial").cast(trials["trial"].dtype))
    check_areas(joined)
    return joined


def _as_key(values: pl.Series) -> pl.Series:
    return (schema.as_ids(values) if values.dtype.is_float() else values).cast(pl.String)


def check_areas(areas: pl.DataFrame, path: Path | None = None) -> None:
    """Refuse ids that are missing or repeated in a trial, and boxes that are inside out."""
    left, top, right, bottom = (pl.col(side) for side in BOX)
    faults = {
        "is missing or occurs twice; give each text's areas their own trial, or a column that "
        "is also a trial variable": pl.col("area").is_null()
        | ~pl.col("area").is_first_distinct().over(TRIAL),
        "ends before it starts; pixels count from the top left": (right < left) | (bottom < top),
    }
    for problem, faulty in faults.items():
        for reader, trial, area in areas.filter(faulty).select(_AREA).head(1).rows():
            where = f"{path}: " if path else ""
            raise InputError(f"{where}area {area} of reader {reader}, trial {trial} {problem}")


def _assign_by_position(fixations: pl.DataFrame, areas: pl.DataFrame, clash: bool) -> pl.DataFrame:
    lack = None
    if len(fixations) and fixations["x_px"].is_null().all():
        lack = "the fixations have no coordinates (CURRENT_FIX_X and CURRENT_FIX_Y, or x_px, y_px)"
    elif len(fixations) and areas.drop_nulls(BOX).is_empty():
        lack = "the areas have no boxes (IA_LEFT, IA_TOP, IA_RIGHT and IA_BOTTOM, or left_px…)"
    if lack:
        cause = "the fixations' area ids are not those of these areas, and " if clash else ""
        raise InputError(f"{cause}{lack}; add them and export again")
    return assign(fixations, areas)


def _id_shift(fixations: pl.DataFrame, own: pl.DataFrame, areas: pl.DataFrame) -> int | None:
    """What to add to the fixations' area ids to get those of `areas`; None if nothing fits.

    Some exports count areas from 0 in one report and from 1 in the other. Labels decide, or
    else coordinates.
    """
    hits = fixations.drop_nulls("area").join(areas.select(TRIAL).unique(), TRIAL, "semi")
    hits = hits.select(*_AREA, "x_px", "y_px")
    hits = hits.join(own.select(*_AREA, own_label="label"), _AREA, "left")
    letters = [pl.col(name).str.replace_all(r"\W", "") for name in ("label", "own_label")]
    x, y = pl.col("x_px"), pl.col("y_px")
    boxed = x.is_between("left_px", "right_px") & y.is_between("top_px", "bottom_px")
    fits = pl.coalesce(letters[0] == letters[1], boxed)
    best, best_share = None, 0.5
    for shift in (0, -1, 1) if areas["area"].dtype.is_integer() else (0,):
        moved = hits.with_columns(pl.col("area") + shift) if shift else hits
        joined = moved.join(areas.select(*schema.AREAS), _AREA)
        if len(joined) < len(hits):
            continue
        share = joined.select(fits.mean()).item()
        if share is None:  # nothing to compare
            return None if shift else 0
        if share > best_share:
            best, best_share = shift, share
    return best


def _shifted(fixations: pl.DataFrame, shift: int) -> pl.DataFrame:
    fixations = fixations.with_columns(pl.col("area") + shift)
    if "other_areas" not in fixations.columns:
        return fixations
    each = (pl.element().cast(pl.Int64) + shift).cast(pl.String)
    others = pl.col("other_areas").str.split(OTHER_AREAS_SEPARATOR).list.eval(each)
    return fixations.with_columns(others.list.join(OTHER_AREAS_SEPARATOR))


def describe_coverage(recording: Recording) -> list[str]:
    """Notes on the fixations that will count towards no area."""
    fixations, areas = recording.fixations, recording.areas
    if areas.is_empty():
        return []
    notes = []
    covered = areas.select(TRIAL).unique()
    bare = fixations.drop_nulls("trial").join(covered, TRIAL, "anti", maintain_order="left")
    if len(bare):
        notes.append(f"no areas are known for {name_trials(bare)}")
    outside = fixations.join(covered, TRIAL, "semi")["area"].null_count()
    if outside:
        notes.append(
            f"outside every area: {outside:,} of {schema.count(len(fixations), 'fixation')}"
        )
    return notes
