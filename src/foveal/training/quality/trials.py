"""A lab's data, joined: who read what, how they rated it, and how their eyes moved."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np
import polars as pl

from foveal import gaze
from foveal.errors import InputError
from foveal.quality.paper.readings import (
    TextIndex,
    read_recording,
    reading_features,
    shown_text,
    trials_of,
)
from foveal.quality.rubric import HIGHEST, LOWEST, PROPERTIES, QUALITY, quality_of
from foveal.training.quality.ratings_table import (
    RatingRow,
    id_key,
    read_ratings,
    read_texts,
    refuse_rows,
)

GAZE_GROUPS = {
    "fixation": gaze.TEXT_FEATURES[:5],
    "regression": gaze.TEXT_FEATURES[5:9],
    "interest area": gaze.TEXT_FEATURES[9:],
}
FEWEST_TRIALS = 20


@dataclass(frozen=True)
class Target:
    """What is to be predicted for each trial (NaN if it is missing), and its ordered classes."""

    values: np.ndarray
    labels: Sequence[int]


@dataclass(frozen=True)
class Trials:
    """One entry for each reading of a text. Gaze features are NaN where they are undefined."""

    readers: np.ndarray
    names: np.ndarray  # of the texts
    texts: dict[str, str]
    targets: dict[str, Target]
    comprehension: np.ndarray  # "full", "partial", "none" or None
    gaze: dict[str, np.ndarray]
    gaze_groups: dict[str, Sequence[str]]
    readings: Sequence[pl.DataFrame] = ()  # word measures, if there are any
    notes: Sequence[str] = field(default=())


def load_trials(
    texts: Path,
    ratings: Path,
    recordings: Sequence[Path] = (),
    areas: Path | None = None,
    encoding: str | None = None,
) -> Trials:
    """Read and join a lab's files. A recording is any file that `foveal.gaze` reads."""
    contents = read_texts(texts, encoding)
    rows, faults = read_ratings(ratings, contents, encoding)
    trials: dict[tuple[str, str], pl.DataFrame] = {}
    for path in recordings:
        for key, measures in trials_of(read_recording(path, areas)).items():
            if trials.setdefault(key, measures) is not measures:
                raise InputError(f"{path} repeats reader {key[0]}, trial {key[1]}; give it once")
    readings, unused = _match(rows, contents, trials, faults) if recordings else ([], 0)
    refuse_rows(ratings, faults)

    values = {
        name: np.array([row.ratings.get(name, np.nan) for row in rows]) for name in PROPERTIES
    }
    grades = range(LOWEST, HIGHEST + 1)
    targets = {name: Target(column, grades) for name, column in values.items()}
    targets[QUALITY] = Target(np.vectorize(quality_of, [float])(**values), range(1, 11))
    counts = {name: np.isfinite(target.values).sum() for name, target in targets.items()}
    if max(counts.values()) < FEWEST_TRIALS:
        raise InputError(
            f"{ratings} has {max(counts.values())} ratings of a property, and a model needs "
            f"{FEWEST_TRIALS} or more"
        )
    notes = [
        f"{n} is left out: it has only {c} ratings."
        for n, c in counts.items()
        if 0 < c < FEWEST_TRIALS
    ]
    if unused:
        notes.append(f"{unused} recorded trials belong to no row of the ratings, and are left out.")
    pooled = [reading_features(reading) for reading in readings]
    columns = {n: np.array([row[n] for row in pooled], float) for n in gaze.TEXT_FEATURES}
    present = {name: column for name, column in columns.items() if np.isfinite(column).any()}
    if readings and (absent := [name for name in columns if name not in present]):
        notes.append(f"The recordings do not give {', '.join(absent)}.")
    groups = {group: [n for n in names if n in present] for group, names in GAZE_GROUPS.items()}
    spelling = {id_key(row.reader): row.reader for row in reversed(rows)}
    return Trials(
        np.array([spelling[id_key(row.reader)] for row in rows]),
        np.array([row.text for row in rows]),
        {row.text: contents[row.text] for row in rows},
        {name: target for name, target in targets.items() if counts[name] >= FEWEST_TRIALS},
        np.array([row.comprehension for row in rows], object),
        present,
        {group: names for group, names in groups.items() if names},
        readings,
        notes,
    )


def _match(
    rows: Sequence[RatingRow],
    texts: dict[str, str],
    trials: dict[tuple[str, str], pl.DataFrame],
    faults: list[tuple[int, str]],
) -> tuple[list[pl.DataFrame], int]:
    """The word measures of each row, and how many trials no row claims. Adds to `faults`."""
    index = TextIndex(texts)
    by_reader: defaultdict[str, dict[str, pl.DataFrame]] = defaultdict(dict)
    showing: dict[tuple[str, str], list[str]] = {}
    labelled = set()
    for (reader, trial), measures in trials.items():
        key = id_key(reader), id_key(trial)
        by_reader[key[0]][key[1]] = measures
        if shown := shown_text(measures):
            labelled.add(key)
            showing[key] = index.best(shown, texts)
        else:
            showing[key] = [name for name in texts if id_key(name) == key[1]]
    rated = {(id_key(row.reader), row.text) for row in rows}

    readings, used = [], set()
    for row in rows:
        reader = id_key(row.reader)
        own = by_reader.get(reader, {})
        named = [id_key(trial) for trial in row.trials]
        found = named or [trial for trial in own if row.text in showing[reader, trial]]
        fault = None
        if not own:
            known = ", ".join(sorted({name for name, _ in trials})[:3])
            fault = f"reader {row.reader} is in no recording (they have {known}, …)"
        elif not found:
            fault = f"no trial of reader {row.reader} shows text {row.text}"
        for trial in found if own else ():
            key = reader, trial
            if trial not in own:
                fault = f"reader {row.reader} has no trial {trial}"
            elif key in labelled and row.text not in showing[key]:
                fault = f"trial {trial} of reader {row.reader} does not show text {row.text}"
            elif not named and sum((reader, name) in rated for name in showing[key]) > 1:
                fault = (
                    f"texts {' and '.join(showing[key])} have the same words; add a trial column"
                )
        if fault:
            faults.append((row.line, fault))
        else:
            readings.append(pl.concat([own[trial] for trial in found], how="diagonal_relaxed"))
            used |= {(reader, trial) for trial in found}
    return readings, len(trials) - len(used)
