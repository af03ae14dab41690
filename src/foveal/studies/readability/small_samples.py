"""Figure 2's learning curves, and Tables 4 to 6: what changes at the curves' first point."""

import matplotlib.figure
import numpy as np
from sklearn.metrics import precision_recall_fscore_support
from sklearn.tree import DecisionTreeClassifier

from foveal.readability.paper_features import FEATURE_NAMES
from foveal.studies.page import Cell, Figure, Section, Table
from foveal.studies.readability import published
from foveal.studies.readability.accuracy import reader_comparisons
from foveal.studies.readability.experiments import Experiments, System
from foveal.studies.readability.splits import FOLDS, LOOSE, PROTOCOL_NAMES, split
from foveal.studies.significance import compare

_STYLES = (("#24292f", "o-"), ("#0072b2", "s-"), ("#d55e00", "^-"), ("#8c959f", "x:"))


def _best_systems(experiments: Experiments, base: System) -> list[System]:
    """The best measure of the natives' corpus and of the learners', chosen on development data."""
    corpora = next(iter(reader_comparisons(experiments)), list(experiments.gaze)[:1])
    tasks = experiments.gaze_tasks
    return [experiments.best(base, (t for t in tasks if t.corpus == name)) for name in corpora]


def figure_2(experiments: Experiments) -> Section:
    """Accuracy on single sentences by the number of training sentences."""
    shape = len(PROTOCOL_NAMES), len(experiments.datasets)
    figure = matplotlib.figure.Figure(
        (max(3.8 * shape[1], 6), 3.6 * shape[0]), layout="constrained"
    )
    grid = figure.subplots(*shape, squeeze=False)
    rows: list[list[Cell]] = []
    for panels, (protocol, protocol_name) in zip(grid, PROTOCOL_NAMES.items(), strict=True):
        for axes, dataset in zip(panels, experiments.datasets, strict=True):
            base = System(dataset, protocol)
            systems = [base, *_best_systems(experiments, base)]
            assert systems[1].gaze is not None
            systems.append(base._replace(gaze=systems[1].gaze._replace(shuffled=True)))
            whole = len(experiments.split(base, 0).train)
            sizes = [*(size for size in experiments.budget.curve_sizes if size < whole), None]
            curves = [
                [experiments[s._replace(size=size)].accuracy for size in sizes] for s in systems
            ]
            styles = (*_STYLES[: len(systems) - 1], _STYLES[-1])
            for system, curve, (colour, line) in zip(systems, curves, styles, strict=True):
                means = np.mean(curve, axis=1)
                label = str(system.gaze or "no gaze")
                axes.plot([size or whole for size in sizes], means, line, color=colour, label=label)
            axes.set(xscale="log", title=f"{dataset}, {protocol_name}", xlabel="Training sentences")
            axes.legend(fontsize=7)
            for size, (alone, *others) in zip(sizes, zip(*curves, strict=True), strict=True):
                gains = [str(compare(other, alone)) for other in others]
                rows.append([protocol_name, dataset, size or whole, float(alone.mean()), *gains])
        panels[0].set_ylabel("Accuracy (%)")
    columns = ["Protocol", "Dataset", "Sentences", "No gaze"]
    columns += [f"Gain: {system.gaze.corpus}" for system in systems[1:-1] if system.gaze]
    introduction = (
        "The paper reports a gain of about 10 points on Wikipedia with 100 training sentences. As "
        "there, each task gets that many sentences, or all that its corpus has. Each corpus's "
        "measure is the best on development data at full size."
    )
    caption = f"Single sentences; means of {experiments.budget.runs} runs."
    table_caption = "The same points, with 95% intervals for the gains over no gaze."
    table = Table("figure2_points", table_caption, [*columns, "Gain: shuffled"], rows)
    return Section(
        "Figure 2: learning curves", [introduction, Figure("figure2", caption, figure), table]
    )


def tables_4_to_6(experiments: Experiments) -> Section:
    """The sentences that gaze puts right or wrong, with the smallest training set."""
    base = System(experiments.datasets[0], LOOSE)
    size = experiments.budget.curve_sizes[0]
    sentences, features = experiments.sentences(base), experiments.features(base)
    tested = np.concatenate([experiments.split(base, run).test for run in range(FOLDS)])

    def right(system: System) -> np.ndarray:
        return np.concatenate(experiments[system._replace(size=size)].right[:FOLDS])

    counts: list[list[Cell]] = []
    examples: list[list[Cell]] = []
    names = ["always answering gain", published.ALL_FEATURES, *FEATURE_NAMES]
    trees: list[list[Cell]] = [[name] for name in names]
    tree_columns = ["Feature"]
    for system in _best_systems(experiments, base):
        assert system.gaze is not None
        readers = experiments.gaze[system.gaze.corpus].readers
        changed = right(system) != right(base)
        rows, gained = tested[changed], right(system)[changed]
        counts.append([str(system.gaze), int(gained.sum()), int((~gained).sum())])
        counts[-1] += published.GAINS_AND_LOSSES[readers]
        tree_columns += [
            f"{name}, {readers}" for name in ("Precision", "Recall", "F1", "Paper's F1")
        ]
        scores = _tree_scores(features[rows], gained, rows // 2, experiments.seed)
        for name, row, values in zip(names, trees, scores, strict=True):
            row += [*values, published.TREE_F1.get(name, (None, None))[readers == "learners"]]
        for outcome, chosen in (("gain", rows[gained]), ("loss", rows[~gained])):
            differing = [row for row in chosen.tolist() if sentences[row] != sentences[row ^ 1]]
            for row in differing[:2]:
                level = "simplified" if row % 2 else "normal"
                examples.append([readers, outcome, level, sentences[row], sentences[row ^ 1]])
    introduction = (
        f"{base.dataset} under the loose protocol, with {size} training sentences, over {FOLDS} "
        "runs that test each sentence once. A gain is a sentence that only the multi-task model "
        "gets right, and a loss one that only the single-task model does."
    )
    trees_caption = (
        "Table 5. Decision trees that tell gains from losses, in percent. A feature is of use only "
        "if it beats the first row. The paper has no such row, but its precisions of 66 to 70 at "
        "recalls near 98 imply an F1 of about 80 for it."
    )
    count_columns = ["Auxiliary task", "Gains", "Losses", "Paper's gains", "Paper's losses"]
    example_columns = ["Gaze", "Outcome", "Level", "Sentence", "Its partner"]
    tables = [
        Table("table4", "Table 4. Gains and losses.", count_columns, counts),
        Table("table5", trees_caption, tree_columns, trees, decimals=1),
        Table("table6", "Table 6. Examples, drawn at random.", example_columns, examples),
    ]
    return Section("Tables 4 to 6: gains and losses", [introduction, *tables])


def _tree_scores(
    features: np.ndarray, gained: np.ndarray, pairs: np.ndarray, seed: int
) -> list[list[Cell]]:
    """Precision, recall and F1 for gains: of no tree, a tree of all features, and each alone."""
    columns = [slice(None), *(slice(n, n + 1) for n in range(features.shape[1]))]
    train, _, test = split(pairs, 0, seed)
    if not len(train) or not len(test):
        return [[None] * 3] * (1 + len(columns))
    tree = DecisionTreeClassifier(random_state=seed % 2**32)
    answers = [
        tree.fit(features[train, c], gained[train]).predict(features[test, c]) for c in columns
    ]
    scores = (
        precision_recall_fscore_support(gained[test], answer, average="binary", zero_division=0)
        for answer in [np.ones(len(test), bool), *answers]
    )
    return [[100 * float(value) for value in score[:3]] for score in scores]
