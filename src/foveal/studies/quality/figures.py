"""The paper's Figures 2 and 3."""

import math

import matplotlib.figure
import numpy as np

from foveal.gaze.plots import heat_map
from foveal.quality.rubric import QUALITY
from foveal.studies.page import Figure
from foveal.training.quality.trials import Trials

_COLUMNS = 4
_MARKERS = "os^"


def gaze_by_rating(trials: Trials) -> Figure:
    """The mean of each gaze feature at each grade."""
    targets = {name: target for name, target in trials.targets.items() if name != QUALITY}
    rows = math.ceil(len(trials.gaze) / _COLUMNS)
    figure = matplotlib.figure.Figure((11, 2.3 * rows + 0.5), layout="constrained")
    for number, (feature, values) in enumerate(trials.gaze.items(), 1):
        axes = figure.add_subplot(rows, _COLUMNS, number)
        for shift, (name, target) in enumerate(targets.items()):
            groups = {g: values[(target.values == g) & np.isfinite(values)] for g in target.labels}
            groups = {grade: group for grade, group in groups.items() if len(group) > 1}
            axes.errorbar(
                [grade + 0.08 * (shift - (len(targets) - 1) / 2) for grade in groups],
                [group.mean() for group in groups.values()],
                [group.std(ddof=1) / math.sqrt(len(group)) for group in groups.values()],
                marker=_MARKERS[shift],
                markersize=4,
                label=name if number == 1 else None,
            )
            axes.set_xticks(list(target.labels))
        axes.set_title(feature, fontsize=10)
        axes.spines[["top", "right"]].set_visible(False)
    figure.supxlabel("Rating", fontsize=10)
    figure.legend(loc="outside upper center", ncols=len(targets), frameon=False)
    caption = "Gaze by rating: means over trials, with standard errors."
    return Figure("gaze_by_rating", caption, figure)


def heat_maps(trials: Trials) -> list[Figure]:
    """A good, a middling and a bad text, as read by the reader whose ratings differ most."""
    name = QUALITY if QUALITY in trials.targets else next(iter(trials.targets))
    ratings = trials.targets[name].values
    rated = np.isfinite(ratings)
    own = max(
        (np.flatnonzero(rated & (trials.readers == r)) for r in np.unique(trials.readers[rated])),
        key=lambda rows: (np.ptp(ratings[rows]), len(set(ratings[rows]))),
    )
    best, worst = own[ratings[own].argmax()], own[ratings[own].argmin()]
    middle = own[np.abs(ratings[own] - (ratings[best] + ratings[worst]) / 2).argmin()]
    chosen = {middle: "middling", worst: "bad", best: "good"}
    pages = {row: trials.readings[row].partition_by("trial")[0] for row in chosen}
    limit = max(page["total_ms"].quantile(0.98) or 0 for page in pages.values())
    return [
        Figure(
            f"heat_map_{chosen[row]}",
            f"A {chosen[row]} text: {trials.names[row]}, which reader {trials.readers[row]} rated "
            f"{ratings[row]:g} for {name}.",
            heat_map(pages[row], limit=limit or None),
        )
        for row in sorted(chosen, key=lambda row: -ratings[row])
    ]
