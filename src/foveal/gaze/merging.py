"""Makes one recording of several files."""

from dataclasses import dataclass, replace
from pathlib import Path

import polars as pl

from foveal.errors import InputError
from foveal.gaze import schema
from foveal.gaze.areas import attach_areas
from foveal.gaze.recording import Recording, assemble
from foveal.gaze.schema import SCANPATH, TRIAL, align, conform, name_trials


@dataclass(frozen=True)
class Part:
    """One file. With `counts_trials`, Data Viewer's TRIAL_INDEX is a trial's place, not its id."""

    path: Path
    recording: Recording
    counts_trials: bool = False

    @property
    def is_area_report(self) -> bool:
        return self.recording.reported is not None

    @property
    def names_only_fixated_areas(self) -> bool:
        areas = self.recording.areas
        return len(areas) > 0 and areas["left_px"].is_null().all()


def pair_samples(parts: list[Part], notes: list[str]) -> list[Part]:
    """Join files that hold the same trials twice: as samples and as fixations, or as copies."""
    kept: list[Part] = []
    owners: dict[tuple[object, ...], int] = {}
    for part in parts:
        keys = _scanpaths(part)
        twin = next((owners[key] for key in keys if key in owners), None)
        if twin is None:
            twin = len(kept)
            kept.append(part)
        else:
            kept[twin] = _as_one(kept[twin], part, notes)
        owners.update(dict.fromkeys(keys, twin))
    return kept


def _scanpaths(part: Part) -> list[tuple[object, ...]]:
    recording = part.recording
    if part.is_area_report:
        rows = recording.trials.select(TRIAL).with_columns(eye=pl.lit("report"))
    else:
        rows = recording.fixations if len(recording.fixations) else recording.samples
    return rows.select(pl.col(SCANPATH).cast(pl.String)).unique().rows()


def _as_one(first: Part, second: Part, notes: list[str]) -> Part:
    less, more = sorted([first, second], key=lambda part: len(part.recording.fixations))
    names = [*SCANPATH, "start_ms", "duration_ms"]
    few, many = align([part.recording.fixations.select(names) for part in (less, more)], "trial")
    if many.is_empty() or len(few.join(many, names, "anti", nulls_equal=True)):
        raise InputError(
            f"{first.path} and {second.path} hold the same reader and trial; move one of them, "
            "or tell them apart with --column reader=NAME"
        )
    if len(few):
        notes.append(f"{less.path} repeats the fixations of {more.path}, which count once")
    samples = more.recording.load_samples or less.recording.load_samples
    return replace(more, recording=replace(more.recording, load_samples=samples))


def combine(parts: list[Part]) -> Recording:
    """All the parts as one recording."""
    recordings = [part.recording for part in parts]
    if len(recordings) == 1:
        return recordings[0]
    loaders = [recording.load_samples for recording in recordings if recording.load_samples]
    screens = {recording.screen_px for recording in recordings}
    return assemble(
        _stack([recording.fixations for recording in recordings]),
        _stack([recording.areas for recording in recordings]),
        _stack([recording.trials for recording in recordings]),
        reported=_stack([r.reported for r in recordings if r.reported is not None]),
        screen_px=screens.pop() if len(screens) == 1 else None,
        notes=list(dict.fromkeys(note for recording in recordings for note in recording.notes)),
        load_samples=(lambda: _stack([conform(load(), schema.SAMPLES) for load in loaders]))
        if loaders
        else None,
    )


def _stack(frames: list[pl.DataFrame]) -> pl.DataFrame:
    return pl.concat(frames, how="diagonal_relaxed") if frames else pl.DataFrame()


def with_reports_beside(parts: list[Part], reports: list[Part], reassign: bool) -> Recording:
    """A folder's recordings, each with the areas of the reports that cover its readers."""
    readers = {reader for report in reports for reader in report.recording.trials["reader"]}
    covered = [part for part in parts if not readers.isdisjoint(part.recording.trials["reader"])]
    alone = len(parts) == len(reports) == 1 == parts[0].recording.trials["reader"].n_unique()
    if alone and not covered and readers == {reports[0].path.stem}:  # the report names no reader
        return with_report(parts, reports, reassign, keep_rest=False)
    if not covered:
        return combine([*parts, *reports])
    joined = Part(covered[0].path, with_report(covered, reports, reassign, keep_rest=True))
    return combine([joined, *(part for part in parts if part not in covered)])


def with_report(
    parts: list[Part], reports: list[Part], reassign: bool, *, keep_rest: bool
) -> Recording:
    """The parts with the areas and variables of interest-area reports.

    A trial that only the reports have is kept, with their measures, if `keep_rest` is set or
    nothing was fixated in it: a fixation report has no row for such a trial.
    """
    recording, report = combine(parts), combine(reports)
    assert report.reported is not None
    notes = list(report.notes)
    tables = [report.trials, report.areas, report.reported]
    ours, theirs = recording.trials["reader"].unique(), report.trials["reader"].unique()
    if len(ours) == len(theirs) == 1 and ours[0] != theirs[0] and not keep_rest:
        notes.append(f"the report's only reader, {theirs[0]}, is taken to be {ours[0]}")
        tables = [table.with_columns(reader=pl.lit(ours[0])) for table in tables]
    if all(part.counts_trials for part in parts):
        ids = recording.trials.select(*TRIAL, _index=pl.int_range(1, pl.len() + 1).over("reader"))
        tables = [
            table.with_columns(_index=pl.col("trial").cast(pl.Int64, strict=False))
            .drop("trial")
            .join(ids, ["reader", "_index"], maintain_order="left")
            .drop("_index")
            for table in tables
        ]
    own, fixations, trials, areas, reported = align(
        [recording.trials, recording.fixations, *tables], "trial"
    )
    if not keep_rest and trials.join(own, TRIAL, "semi").is_empty():
        raise InputError(
            f"{reports[0].path} has none of the recording's trials: it has "
            f"{name_trials(report.trials)} and the recording {name_trials(own)}"
        )

    rest = reported.join(own, TRIAL, "anti", maintain_order="left")
    if not keep_rest:
        dwell = pl.col("total_ms").sum() if "total_ms" in rest.columns else pl.len()
        known = pl.col("reader").is_in(own["reader"].implode())
        rest = rest.filter(known & (dwell.over(TRIAL) == 0))
    wanted = pl.concat([own.select(TRIAL), rest.select(TRIAL)]).unique(maintain_order=True)
    in_order = pl.concat(
        [trials.select(TRIAL).join(wanted, TRIAL, "semi", maintain_order="left"), wanted]
    )
    added = [name for name in trials.columns if name not in own.columns]
    merged = pl.concat(
        [own.join(trials.select(*TRIAL, *added), TRIAL, "left"), trials], how="diagonal_relaxed"
    ).unique(TRIAL, keep="first", maintain_order=True)
    merged = in_order.unique(maintain_order=True).join(merged, TRIAL, maintain_order="left")
    known_areas = recording.areas.with_columns(pl.col("trial").cast(own["trial"].dtype))
    recording = replace(recording, fixations=fixations, areas=known_areas, trials=merged)
    recording = attach_areas(recording, areas, reassign)
    return replace(recording, reported=rest if len(rest) else None).noting(*notes)
