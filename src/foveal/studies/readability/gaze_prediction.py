"""Table 3 and Figure 3: how well the 33 features predict a sentence's mean reading time."""

import matplotlib.figure
import numpy as np

from foveal.metrics import pearson
from foveal.readability.paper_features import FEATURE_NAMES
from foveal.studies.page import Cell, Figure, Section, Table
from foveal.studies.readability import published
from foveal.studies.readability.experiments import Experiments, Gaze

_PLOTTED_SENTENCES = 50
_RESAMPLES = 500


def table_3(experiments: Experiments) -> Section:
    """Correlations on held-out passages, and a plot for each corpus."""
    random = np.random.default_rng(experiments.seed)
    rows: list[list[Cell]] = []
    plotted: dict[str, tuple[Gaze, np.ndarray, np.ndarray]] = {}
    for task in experiments.gaze_tasks:
        corpus = experiments.gaze[task.corpus]
        known = np.isfinite(corpus.times_ms[task.measure])
        true, predicted = (
            corpus.times_ms[task.measure][known],
            experiments.predict_gaze(task)[known],
        )
        passages = np.array(corpus.passages)[known]
        lengths = experiments.gaze_features[task.corpus][
            known, FEATURE_NAMES.index("mean_word_length")
        ]
        members = [np.flatnonzero(passages == passage) for passage in np.unique(passages)]
        draws = random.integers(len(members), size=(_RESAMPLES, len(members)))
        samples = (np.concatenate([members[n] for n in draw]) for draw in draws)
        resampled = [pearson(true[sample], predicted[sample]) for sample in samples]
        low, high = np.nanquantile(resampled, [0.025, 0.975])
        cell = published.cell_for(task.corpus, corpus.readers, task.measure)
        rows.append(
            [
                *task[:2],
                len(true),
                len(members),
                pearson(true, predicted),
                float(low),
                float(high),
                pearson(true, lengths),
                published.GAZE_PREDICTION[cell],
                ", ".join(cell),
            ]
        )
        plotted[task.corpus] = task, true, predicted
    columns = ["Corpus", "Measure", "Sentences", "Passages", "r", "95% from", "to"]
    columns += ["r of word length alone", "Paper", "Paper's cell"]
    caption = (
        "Pearson's r of true and predicted times, cross-validated by passage. The interval comes "
        "from resampling passages."
    )
    figure = _plot(list(plotted.values()), random)
    figure_caption = f"Up to {_PLOTTED_SENTENCES} random held-out sentences of each corpus."
    blocks = Table("table3", caption, columns, rows), Figure("figure3", figure_caption, figure)
    return Section("Table 3 and Figure 3: predicting gaze", blocks)


def _plot(
    series: list[tuple[Gaze, np.ndarray, np.ndarray]], random: np.random.Generator
) -> matplotlib.figure.Figure:
    figure = matplotlib.figure.Figure((9, 0.5 + 1.7 * len(series)), layout="constrained")
    panels = figure.subplots(len(series), sharex=True, squeeze=False)[:, 0]
    for axes, (task, true, predicted) in zip(panels, series, strict=True):
        chosen = random.permutation(len(true))[:_PLOTTED_SENTENCES]
        axes.plot(true[chosen], "o-", color="#57606a", markersize=3, linewidth=1, label="true")
        axes.plot(
            predicted[chosen], "s--", color="#d55e00", markersize=3, linewidth=1, label="predicted"
        )
        axes.set_title(str(task), loc="left", fontsize=10)
        axes.set_ylabel("ms a word")
    panels[-1].set_xlabel("Sentence")
    figure.legend(*panels[0].get_legend_handles_labels(), loc="outside upper right", ncols=2)
    return figure
