"""Finds which text each trial of a recording shows, and pools a reader's gaze on a text."""

import re
from collections import Counter, defaultdict
from collections.abc import Collection, Mapping
from pathlib import Path

import polars as pl

from foveal import gaze
from foveal.errors import InputError
from foveal.text.normalize import normalize

_RUN_LETTERS = 12
_LEAST_SHARED = 0.6
_GAP = "\0"  # stands for an area whose label is not known


def _runs(text: str) -> set[str]:
    """Runs of letters, without spaces, so that areas may be words, characters or phrases."""
    stretches = [re.sub(r"[\W_]+", "", normalize(part).lower()) for part in text.split(_GAP)]
    starts = ((s, start) for s in stretches for start in range(len(s) - _RUN_LETTERS + 1))
    return {s[start : start + _RUN_LETTERS] for s, start in starts} or set(stretches) - {""}


class TextIndex:
    """Texts by name, to be recognised from the labels of a trial's interest areas."""

    def __init__(self, texts: Mapping[str, str]) -> None:
        self._sizes: dict[str, int] = {}
        self._holders: defaultdict[str, list[str]] = defaultdict(list)
        self._shares: dict[str, dict[str, float]] = {}
        for name, text in texts.items():
            runs = _runs(text)
            self._sizes[name] = len(runs)
            for run in runs:
                self._holders[run].append(name)

    def best(self, shown: str, among: Collection[str]) -> list[str]:
        """The text that `shown` is, or is a page of: none, one, or several that fit alike."""
        if shown not in self._shares:
            runs = _runs(shown)
            shared = Counter(name for run in runs for name in self._holders.get(run, ()))
            self._shares[shown] = {name: count / len(runs) for name, count in shared.items()}
        fits = {
            name: (share, -self._sizes[name])
            for name, share in self._shares[shown].items()
            if name in among and share >= _LEAST_SHARED
        }
        return sorted(name for name, fit in fits.items() if fit == max(fits.values()))


def read_recording(path: Path, areas: Path | None = None) -> pl.DataFrame:
    """The word measures of a recording, or those that `foveal gaze measures` saved."""
    return gaze.measures(gaze.read(path, areas)) if areas else gaze.read_measures(path)


def trials_of(measures: pl.DataFrame) -> dict[tuple[str, str], pl.DataFrame]:
    """The word measures of each reader and trial, for the eye with the most reading time."""
    needed = {"reader", "trial", "label", "total_ms"}
    if not isinstance(measures, pl.DataFrame) or not needed <= set(measures.columns):
        raise InputError("gaze must be a table from foveal.gaze.measures or read_measures")
    trials = {}
    for (reader, trial), rows in measures.group_by("reader", "trial", maintain_order=True):
        eyes = rows.partition_by("eye") if "eye" in rows.columns else [rows]
        rows = max(eyes, key=lambda eye: eye["total_ms"].sum())
        if rows["total_ms"].sum() > 0:
            trials[str(reader), str(trial)] = _with_skipped_areas(rows)
    return trials


def _with_skipped_areas(trial: pl.DataFrame) -> pl.DataFrame:
    """A fixation report names only the areas that were fixated; the gaps in their ids are skips."""
    if "area" not in trial.columns or not trial["area"].dtype.is_integer():
        return trial
    ids = set(trial["area"].drop_nulls())
    if not ids or not (trial["total_ms"] > 0).all() or max(ids) - min(ids) > 4 * len(ids):
        return trial
    zeroed = [name for name in trial.columns if name == "total_ms" or name.endswith("_count")]
    skipped = pl.DataFrame(
        {"area": sorted(set(range(min(ids), max(ids))) - ids)}, {"area": pl.Int64}
    )
    skipped = skipped.with_columns(**dict.fromkeys(zeroed, 0), skipped=True)
    whole = pl.concat([trial, skipped], how="diagonal_relaxed").sort("area")
    return whole.with_columns(pl.col("^(reader|trial|eye)$").forward_fill())


def shown_text(trial: pl.DataFrame) -> str:
    """What the labels of a trial's areas spell; empty if they are missing or only numbers."""
    shown = " ".join(trial["label"].cast(pl.String).fill_null(_GAP))
    return shown if any(map(str.isalpha, shown)) else ""


def readings_of(text: str, measures: pl.DataFrame) -> dict[str, pl.DataFrame]:
    """Each reader's word measures for `text`, with its pages joined."""
    trials = trials_of(measures)
    index = TextIndex({"": text})
    trial_counts = Counter(reader for reader, _ in trials)
    pages = defaultdict(list)
    for (reader, _), rows in trials.items():
        shown = shown_text(rows)
        if index.best(shown, [""]) if shown else trial_counts[reader] == 1:
            pages[reader].append(rows)
    if not pages:
        raise InputError(
            "no trial of the recording shows this text, going by the labels of its interest "
            "areas; give the recording in which the text was read"
        )
    return {reader: pl.concat(rows, how="diagonal_relaxed") for reader, rows in pages.items()}


def reading_features(reading: pl.DataFrame) -> dict[str, float | None]:
    """The 11 gaze features of one reader's measures for one text. Counts are per area."""
    kept = [name for name in ("reader", "label", *gaze.MEASURES) if name in reading.columns]
    pooled = gaze.text_features(reading.select(*kept, trial=pl.lit(1)), per_area=True)
    return pooled.select(gaze.TEXT_FEATURES).row(0, named=True)
