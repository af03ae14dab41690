"""Reading measures for each interest area. docs/gaze-measures.md defines them."""

import warnings
from typing import Literal

import numpy as np
import polars as pl
from numpy.typing import NDArray

from foveal.errors import InputError
from foveal.gaze import schema
from foveal.gaze.areas import every_hit
from foveal.gaze.assignment import Floats, Ints, in_reading_order
from foveal.gaze.recording import GazeWarning, Recording
from foveal.gaze.schema import BOX, SCANPATH, TRIAL

Convention = Literal["first-pass", "data-viewer"]
Eye = Literal["auto", "left", "right", "each"]

MEASURES = (
    "first_fixation_ms",
    "single_fixation_ms",
    "first_pass_ms",
    "go_past_ms",
    "selective_go_past_ms",
    "rereading_ms",
    "total_ms",
    "second_fixation_ms",
    "last_fixation_ms",
    "earliest_fixation_ms",
    "first_run_ms",
    "regression_path_ms",
    "fixation_count",
    "first_pass_fixation_count",
    "run_count",
    "skipped",
    "regression_in_count",
    "regression_out_count",
    "regression_out_full_count",
    "landing_px",
    "landing_fraction",
)
IDENTITY = (*SCANPATH, "area", "label")
_ZERO_IF_UNFIXATED = ("total_ms", "fixation_count", "run_count", "skipped")


def measures(
    recording: Recording, convention: Convention = "first-pass", *, eye: Eye = "auto"
) -> pl.DataFrame:
    """One row for each area of each trial, with `MEASURES`, the box and the trial's variables.

    Under "first-pass", first-pass measures are null for a word that was skipped and fixated
    later; "data-viewer" fills them from that later visit. Two eyes are never pooled: "auto"
    takes, where both were tracked, the one with more fixation time for that reader, and "each"
    gives rows for both.
    """
    if convention not in ("first-pass", "data-viewer"):
        raise InputError(f"the convention is 'first-pass' or 'data-viewer', not {convention!r}")
    if recording.areas.is_empty():
        causes = "".join(f" ({note})" for note in recording.notes if ".ias" in note)[:300]
        raise InputError(
            f"the recording has no interest areas{causes}; give word boxes or an interest-area "
            "report with --areas (areas= in Python)"
        )
    fixations, areas = schema.align([one_eye(recording.fixations, eye), recording.areas], "area")
    scanpaths = fixations.select(SCANPATH).unique(maintain_order=True)
    trials = recording.trials.select(TRIAL).join(
        scanpaths, TRIAL, "left", maintain_order="left_right"
    )
    trials = trials.with_row_index("_scanpath")
    areas = _without_clashes(in_reading_order(areas), set(schema.AREAS))
    rows = trials.join(areas.drop("shape", strict=False), TRIAL, maintain_order="left_right")

    values = _from_fixations(fixations, trials, rows, convention)
    if convention == "first-pass":  # a trial that was not recorded is not a trial of skips
        seen = trials.join(scanpaths, SCANPATH, "semi", nulls_equal=True)["_scanpath"]
        values = values.select(pl.when(rows["_scanpath"].is_in(seen.implode())).then(pl.all()))
    if recording.reported is not None:
        values = _with_reported(values, rows, recording.reported, convention)

    table = pl.DataFrame([*rows.select(IDENTITY), *_under(convention, values), *rows.select(BOX)])
    table = table.hstack(rows.drop("_scanpath", *IDENTITY, *BOX).get_columns())
    variables = _without_clashes(recording.trials, set(TRIAL))
    variables = variables.drop(
        c for c in variables.columns if c in table.columns and c not in TRIAL
    )
    return table.join(variables, TRIAL, "left", maintain_order="left")


def one_eye(fixations: pl.DataFrame, eye: Eye = "auto") -> pl.DataFrame:
    """The fixations of the eye that is asked for; see `measures`."""
    if eye == "each":
        return fixations
    if eye in ("left", "right"):
        chosen = fixations.filter(pl.col("eye") == eye)
        if chosen.is_empty():
            raise InputError(f"the recording has no fixations of the {eye} eye; leave out --eye")
        return chosen
    if eye != "auto":
        raise InputError(f"the eye is 'auto', 'left', 'right' or 'each', not {eye!r}")
    if fixations["eye"].n_unique() < 2:
        return fixations
    time = pl.col("duration_ms").sum().over("reader", "eye")
    best = pl.col("eye").sort_by("_time", "eye", descending=True).first().over(TRIAL)
    chosen = fixations.with_columns(_time=time).filter(pl.col("eye").eq_missing(best)).drop("_time")
    if len(chosen) < len(fixations):
        warnings.warn(
            f"where both eyes were tracked one is used, which leaves out "
            f"{schema.count(len(fixations) - len(chosen), 'fixation')}; --eye chooses",
            GazeWarning,
            stacklevel=3,
        )
    return chosen


def _without_clashes(frame: pl.DataFrame, own: set[str]) -> pl.DataFrame:
    """Prefix the variables that are named like a column of the measures table."""
    taken = {*IDENTITY, *MEASURES, *BOX} - own
    return frame.rename({name: f"variable_{name}" for name in frame.columns if name in taken})


def _from_fixations(
    fixations: pl.DataFrame, trials: pl.DataFrame, rows: pl.DataFrame, convention: Convention
) -> pl.DataFrame:
    """What Data Viewer would report for each of `rows`.

    Rows are ordered by scanpath and then by area, and fixations by scanpath and then by time.
    So a higher row is a higher area, and the end of a trial looks like a move to a higher area.
    """
    fixations = fixations.join(trials, SCANPATH, nulls_equal=True, maintain_order="left")
    fixations = fixations.sort("_scanpath", maintain_order=True).with_row_index("_at")
    places = rows.select("_scanpath", "area").with_row_index("_row")
    hits = every_hit(fixations).select("_scanpath", "area", "_at")
    hits = hits.join(places, ["_scanpath", "area"], maintain_order="left")
    at, row = (hits[name].to_numpy().astype(np.int64) for name in ("_at", "_row"))
    duration, scanpath = fixations["duration_ms"].to_numpy(), fixations["_scanpath"].to_numpy()
    size = len(rows)

    # The path through the text follows each fixation's own area, not those that overlap it.
    path = np.full(len(fixations), -1)
    own = hits["_at"].is_first_distinct().to_numpy()
    path[at[own]] = row[own]
    furthest = np.maximum.accumulate(path)
    origin, target = path[:-1], path[1:]
    back = (target >= 0) & (target < origin) & (scanpath[:-1] == scanpath[1:])
    before_moving_on = back & (furthest[:-1] == origin)
    reached = np.zeros(size, bool)
    reached[path[(path >= 0) & (path == furthest)]] = True

    order = np.lexsort((at, row))
    at, row = at[order], row[order]
    enters = np.diff(row, prepend=-1) != 0
    first = np.flatnonzero(enters)
    fixated = row[first]
    if convention == "first-pass":  # Data Viewer calls any area under a lower one skipped
        reached[fixated] |= furthest[at[first]] <= fixated
    counts = np.diff(first, append=len(row))
    starts_run = enters | (np.diff(at, prepend=-1) != 1)
    runs = np.cumsum(starts_run)
    in_first_run = runs == np.repeat(runs[first], counts)
    passed = _next_higher(path, at[first], fixated, int(np.bincount(scanpath).max(initial=1)))
    elapsed = np.concatenate([[0], np.cumsum(np.where(path >= 0, duration, 0))])
    held = duration[at]

    def total(weights: NDArray[np.generic] | None, owners: Ints = row) -> Floats:
        return np.bincount(owners, weights, size).astype(np.float64)

    def each(values: Floats) -> Floats:
        column = np.full(size, np.nan)
        column[fixated] = values
        return column

    second = np.where(counts > 1, held[np.minimum(first + 1, len(held) - 1)], np.nan)
    columns = {
        "earliest_fixation_ms": each(held[first]),
        "second_fixation_ms": each(second),
        "last_fixation_ms": each(held[first + counts - 1]),
        "first_run_ms": total(held * in_first_run),
        "first_pass_fixation_count": total(in_first_run),
        "regression_path_ms": each(elapsed[passed] - elapsed[at[first]]),
        "selective_go_past_ms": total(held * (at < np.repeat(passed, counts))),
        "total_ms": total(held),
        "fixation_count": total(None),
        "run_count": total(starts_run),
        "skipped": ~reached,
        "regression_in_count": total(None, target[back]),
        "regression_out_count": total(None, origin[before_moving_on]),
        "regression_out_full_count": total(None, origin[back]),
        "landing_px": each(fixations["x_px"].to_numpy()[at[first]]) - rows["left_px"].to_numpy(),
    }
    values = pl.DataFrame(columns, nan_to_null=True)
    return values.with_columns(width_px=rows["right_px"] - rows["left_px"])


def _next_higher(path: Ints, start: Ints, level: Ints, reach: int) -> Ints:
    """The first place after each `start` where `path` exceeds `level`, or one `reach` past it.

    Jumps by falling powers of two, over stretches whose maximum is known to be no higher.
    """
    highest = [np.append(path, np.iinfo(np.int32).max).astype(np.int32)]
    for power in range(reach.bit_length() - 1):
        wider = highest[-1].copy()
        step = 1 << power
        np.maximum(wider[:-step], highest[-1][step:], out=wider[:-step])
        highest.append(wider)
    place = start + 1
    for power in reversed(range(len(highest))):
        place += (highest[power][place] <= level).astype(np.int64) << power
    return place


def _with_reported(
    values: pl.DataFrame, rows: pl.DataFrame, reported: pl.DataFrame, convention: Convention
) -> pl.DataFrame:
    """`values`, with the report's in their place for the areas that it covers."""
    keys = [*TRIAL, "area"]
    reported = reported.with_columns(_known=True).cast({key: rows[key].dtype for key in keys})
    reported = rows.select(keys).join(reported, keys, "left", maintain_order="left")
    if convention == "first-pass" and "skipped" not in reported.columns:
        warnings.warn(
            "without IA_SKIP in the report, first-pass measures are unknown; add it, or use the "
            "data-viewer convention",
            GazeWarning,
            stacklevel=3,
        )
    known = reported["_known"].is_not_null()
    return values.with_columns(
        pl.when(known).then(reported.get_column(name, default=None)).otherwise(name).alias(name)
        for name in values.columns
        if name != "width_px"
    )


def _under(convention: Convention, values: pl.DataFrame) -> pl.DataFrame:
    """`MEASURES` from Data Viewer's values. This is where the two conventions part."""
    fixated = pl.coalesce(pl.col("fixation_count") > 0, pl.col("total_ms") > 0, True)
    values = values.with_columns(pl.when(fixated).then(pl.exclude(_ZERO_IF_UNFIXATED)))
    counted = ~pl.col("skipped") if convention == "first-pass" else pl.lit(True)

    def first_pass(name: str) -> pl.Expr:
        return pl.when(counted).then(pl.col(name))

    single = pl.col("first_pass_fixation_count") == 1
    values = values.with_columns(
        first_fixation_ms=first_pass("earliest_fixation_ms"),
        single_fixation_ms=pl.when(single).then(first_pass("earliest_fixation_ms")),
        first_pass_ms=first_pass("first_run_ms"),
        go_past_ms=first_pass("regression_path_ms"),
        selective_go_past_ms=first_pass("selective_go_past_ms"),
        rereading_ms=pl.col("total_ms") - pl.col("first_run_ms") * counted,
        first_pass_fixation_count=first_pass("first_pass_fixation_count"),
        regression_out_count=first_pass("regression_out_count"),
        landing_px=first_pass("landing_px"),
        landing_fraction=pl.when(pl.col("width_px") > 0).then(
            first_pass("landing_px") / pl.col("width_px")
        ),
    ).select(MEASURES)
    # Counts stay fractional only in a report that averages over readers.
    whole = [c.name for c in values if c.name.endswith("_count") and (c == c.floor()).all()]
    return values.with_columns(
        pl.col(whole).cast(pl.Int64), pl.col("^.*_(ms|px|fraction)$").round(6)
    )
