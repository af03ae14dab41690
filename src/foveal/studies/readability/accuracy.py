"""Table 2, the effect of the protocol, and the comparisons that test the paper's claims."""

from collections.abc import Iterator

import numpy as np

from foveal.studies.page import Cell, Section, Table
from foveal.studies.readability import published
from foveal.studies.readability.corpora import MECO_LEARNERS, MECO_NATIVES
from foveal.studies.readability.experiments import Experiments, Gaze, System, ranked_rightly
from foveal.studies.readability.perceptron import CLASSIFY, RANK
from foveal.studies.readability.splits import LOOSE, PROTOCOL_NAMES, STRICT, Protocol
from foveal.studies.significance import compare, holm
from foveal.text.formulas import flesch_kincaid_grade
from foveal.text.lexicon import load_lexicon
from foveal.text.segment import segment

TASK_NAMES = {CLASSIFY: "single sentences", RANK: "ranking a pair"}


def settings(experiments: Experiments) -> Iterator[tuple[list[Cell], System]]:
    """Each task, protocol and dataset: its names, and its system without gaze."""
    for task, task_name in TASK_NAMES.items():
        for protocol, protocol_name in PROTOCOL_NAMES.items():
            for dataset in experiments.datasets:
                yield [task_name, protocol_name, dataset], System(dataset, protocol, task)


def controls(experiments: Experiments) -> list[Gaze]:
    """For each corpus, its last measure (total time, if it has that) with shuffled targets."""
    last = {task.corpus: task for task in experiments.gaze_tasks}
    return [task._replace(shuffled=True) for task in last.values()]


def reader_comparisons(experiments: Experiments) -> list[tuple[str, str]]:
    """The (natives, learners) corpora to compare. The first is nearest to the paper's."""
    wanted = [
        (published.GECO_NATIVES, published.GECO_LEARNERS),
        (published.GECO_NATIVES, MECO_LEARNERS),
        (MECO_NATIVES, MECO_LEARNERS),
    ]
    return [pair for pair in wanted if set(pair) <= set(experiments.gaze)]


def _mean_accuracy(experiments: Experiments, system: System, tasks: list[Gaze]) -> np.ndarray:
    return np.mean([experiments[system._replace(gaze=task)].accuracy for task in tasks], axis=0)


def table_2(experiments: Experiments) -> Section:
    """Accuracy by auxiliary task: one table for each task and protocol, and the tests in full."""
    tasks = [*experiments.gaze_tasks, *controls(experiments)]
    tests: list[list[Cell]] = []
    tables = []
    for task, task_name in TASK_NAMES.items():
        for protocol, protocol_name in PROTOCOL_NAMES.items():
            columns = ["Auxiliary task"]
            rows: list[list[Cell]] = [[str(gaze or "No gaze")] for gaze in (None, *tasks)]
            for dataset in experiments.datasets:
                base = System(dataset, protocol, task)
                scores = [experiments[base._replace(gaze=gaze)].accuracy for gaze in (None, *tasks)]
                gains = [compare(score, scores[0]) for score in scores[1:]]
                columns += [dataset, f"{dataset}, gain"] + [f"{dataset}, paper"] * (
                    task == CLASSIFY
                )
                cells = zip(rows, (None, *tasks), scores, (None, *gains), strict=True)
                for row, gaze, score, gain in cells:
                    row += [float(score.mean()), str(gain) if gain else None]
                    row += [_published(experiments, dataset, gaze)] * (task == CLASSIFY)
                adjusted = holm([gain.p for gain in gains])
                tests += [
                    [task_name, protocol_name, dataset, str(gaze), gain.mean, gain.p, p]
                    for gaze, gain, p in zip(tasks, gains, adjusted, strict=True)
                    if gain.p < 0.05
                ]
            name = f"table2_{task_name.split()[0]}_{protocol_name}"
            caption = f"Accuracy in percent: {task_name}, {protocol_name} protocol."
            tables.append(Table(name, caption, columns, rows))
    cells_tested = len(tasks) * len(list(settings(experiments)))
    significant = Table(
        "table2_significant",
        f"The {len(tests)} of {cells_tested} differences from no gaze with p < 0.05. Chance alone "
        f"would give up to {cells_tested / 20:.0f}. Holm's p allows for the others in its column.",
        ["Task", "Protocol", "Dataset", "Auxiliary task", "Gain", "p", "Holm's p"],
        tests,
        decimals=3,
    )
    introduction = (
        f"Means of {experiments.budget.runs} runs. A gain is the difference from no gaze on the "
        "same splits, with its 95% interval by the corrected resampled t-test (* p < 0.05, "
        "** p < 0.01). Paper is the published figure for the same corpus; for another corpus it "
        "is that for GECO's natives or learners. Its one regression figure stands beside both "
        f"go-past and rereading. The earlier work that it cites reached {published.PREVIOUS}."
    )
    return Section(
        "Table 2: readability with and without gaze", [introduction, *tables, significant]
    )


def _published(experiments: Experiments, dataset: str, gaze: Gaze | None) -> float | None:
    column = published.DATASETS.index(dataset)
    if gaze is None:
        return published.NO_GAZE[column]
    cell = published.cell_for(gaze.corpus, experiments.gaze[gaze.corpus].readers, gaze.measure)
    return None if gaze.shuffled else published.WITH_GAZE[cell][column]


def gaze_effects(experiments: Experiments) -> Section:
    """Whether gaze helps on the whole, and whether it helps more than shuffled targets do."""
    shuffled = controls(experiments)
    true = [task._replace(shuffled=False) for task in shuffled]
    rows = []
    for names, base in settings(experiments):
        alone = experiments[base].accuracy
        every, real, fake = (
            _mean_accuracy(experiments, base, tasks)
            for tasks in (experiments.gaze_tasks, true, shuffled)
        )
        differences = (compare(every, alone), compare(fake, alone), compare(real, fake))
        rows.append([*names, float(alone.mean()), *map(str, differences)])
    columns = ["Task", "Protocol", "Dataset", "No gaze"]
    columns += ["Gain from gaze", "Gain from shuffled gaze", "True minus shuffled"]
    caption = "Accuracy in percent, and mean differences in points with 95% intervals."
    introduction = (
        "The paper reports gains of 0.67 to 3.35 points. Here the gain is averaged over every gaze "
        "corpus and measure. A second task also regularises a network, whatever its targets, so "
        "each corpus has a control with its targets shuffled. Only the last column is due to gaze."
    )
    table = Table("gaze_effects", caption, columns, rows)
    return Section("Does gaze help?", [introduction, table])


def natives_and_learners(experiments: Experiments) -> Section:
    """The paper's main claim, and how large a difference could have been found."""
    heading = "Natives against learners"
    comparisons = reader_comparisons(experiments)
    if not comparisons:
        return Section(heading, ["This needs GECO or MECO natives, and learners."])
    blocks: list[str | Table] = [
        "The paper finds no loss when natives' gaze replaces learners'. That shows something only "
        "if learners' gaze helps, and if the test could have found a loss of that size. Detectable "
        "is the true difference that it would find four times in five. The intervals treat each "
        "gaze corpus as fixed, so they understate the doubt about readers and texts in general."
    ]
    for number, corpora in enumerate(comparisons, 1):
        natives, learners = (experiments.gaze[name] for name in corpora)
        shared = [
            m
            for m in natives.times_ms
            if all(Gaze(c, m) in experiments.gaze_tasks for c in corpora)
        ]
        rows, powerless = [], 0
        for names, base in settings(experiments):
            first, second = (
                _mean_accuracy(experiments, base, [Gaze(name, m) for m in shared])
                for name in corpora
            )
            alone = experiments[base].accuracy
            gain, difference = compare(second, alone), compare(first, second)
            powerless += difference.detectable > gain.mean
            rows.append(
                [
                    *names,
                    str(compare(first, alone)),
                    str(gain),
                    str(difference),
                    difference.detectable,
                ]
            )
        caption = (
            f"{natives.name} ({len(natives.sentences):,} sentences) and {learners.name} "
            f"({len(learners.sentences):,}), in points, averaged over {', '.join(shared)}. In "
            f"{powerless} of {len(rows)} rows, losing the learners' whole gain is not detectable."
        )
        columns = ["Task", "Protocol", "Dataset", "Natives' gain", "Learners' gain"]
        columns += ["Natives minus learners", "Detectable"]
        blocks.append(Table(f"natives_and_learners_{number}", caption, columns, rows))
    return Section(heading, blocks)


def protocol_effects(experiments: Experiments) -> Section:
    """Each of the two unsaid choices on its own, without gaze, beside Flesch-Kincaid."""
    rows = []
    for dataset in experiments.datasets:
        for deduplicated in (False, True):
            apart, together = (System(dataset, Protocol(deduplicated, t)) for t in (False, True))
            ranking = System(dataset, STRICT if deduplicated else LOOSE, RANK)
            sentences = experiments.sentences(apart)
            identical = np.mean(
                np.array(sentences[::2], object) == np.array(sentences[1::2], object)
            )
            rows.append(
                [
                    dataset,
                    "removed" if deduplicated else "kept",
                    len(sentences) // 2,
                    float(100 - 50 * identical),
                    *(float(experiments[s].accuracy.mean()) for s in (apart, together, ranking)),
                    100 * float(ranked_rightly(np.array(list(map(_grade, sentences)))).mean()),
                    published.NO_GAZE[published.DATASETS.index(dataset)],
                ]
            )
    columns = ["Dataset", "Duplicates", "Pairs", "Ceiling", "Single, pairs apart"]
    columns += ["Single, pairs together", "Ranking", "Ranking by Flesch-Kincaid", "Paper"]
    introduction = (
        "The loose protocol takes the files as they are, and splits sentences at random, so that a "
        "test sentence's partner or copy may be in training. The strict one removes pairs whose "
        "sides are the same or that repeat another, and keeps a pair on one side of the split. A "
        "ranking model is trained on pairs, so only the duplicates differ for it. The ceiling is "
        "what a perfect model would score, as it gets one side of each identical pair wrong."
    )
    table = Table("protocols", "Accuracy in percent, without gaze.", columns, rows)
    return Section("The two protocols", [introduction, table])


def _grade(sentence: str) -> float:
    words = [sentence[start:end] for start, end in segment(sentence).words]
    syllables = sum(load_lexicon().facts(word).syllables for word in words)
    return flesch_kincaid_grade(len(words), 1, syllables)
