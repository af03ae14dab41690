"""Runs the analyses and lays them out as one page."""

from collections.abc import Callable, Iterator
from pathlib import Path

from foveal.quality.paper.text_features import TextFeatures
from foveal.quality.predicted_gaze import GazePredictor
from foveal.studies.page import Section, Table, write_page
from foveal.studies.quality import figures
from foveal.studies.quality.analyses import SIGNIFICANCE_LEVEL, Analyses
from foveal.studies.quality.experiment import Experiment
from foveal.training.quality.lab import by_trial

_FEWEST_REPEATS = 5
_PUBLISHED = Table(
    "published",
    "For comparison: what Mathias et al. (2018) report for their own 30 texts and 20 readers.",
    ["Rating", "AC2, full", "AC2, all", "QWK, text", "QWK, gaze", "QWK, text + gaze"],
    [
        ["organization", 0.610, 0.519, 0.237, 0.394, 0.563],
        ["coherence", 0.688, 0.633, 0.261, 0.285, 0.550],
        ["cohesion", 0.675, 0.614, 0.120, 0.229, 0.451],
        ["quality", None, None, 0.230, 0.304, 0.552],
    ],
    3,
)


def analyse(experiment: Experiment, features: TextFeatures) -> Analyses:
    """Compute the features of the experiment's texts."""
    trials = experiment.trials
    predictor = GazePredictor("default")
    text = by_trial(trials, {name: features(text) for name, text in trials.texts.items()})
    predicted = {name: predictor.of_text(text) for name, text in trials.texts.items()}
    return Analyses(experiment, text, by_trial(trials, predicted))


def finding(analyses: Analyses) -> str:
    """The study's answer to the paper's question, in a sentence."""
    if not analyses.trials.gaze:
        return "There are no recordings, so only text and predicted gaze are compared."
    helped = analyses.helped_by_gaze()
    result = f"the prediction of {', '.join(helped)}" if helped else "no rating's prediction"
    hasty = not helped and analyses.repeats < _FEWEST_REPEATS
    return "So few splits can hardly show an effect; repeat with more. " * hasty + (
        f"For {analyses.protocols[1]}, adding gaze to the text features significantly improves "
        f"{result} (corrected t-test, {SIGNIFICANCE_LEVEL} shared among the ratings)."
    )


def write_study(
    analyses: Analyses, folder: Path, progress: Callable[[str], None] = lambda heading: None
) -> Path:
    """Write the page, with its tables and figures beside it, and return its path."""
    folder.mkdir(parents=True, exist_ok=True)
    sections = []
    for section in _sections(analyses):
        progress(section.heading)
        sections.append(section)
    return write_page(folder, "Rating text quality from text and gaze", sections)


def _sections(analyses: Analyses) -> Iterator[Section]:
    trials = analyses.trials
    size = f"{len(trials.names)} trials on {len(trials.texts)} texts"
    readers = f", by {len(set(trials.readers))} readers" if analyses.several_readers else ""
    yield Section("Summary", [*trials.notes, f"{size}{readers}.", finding(analyses)])
    if analyses.several_readers:
        yield Section("Agreement", [analyses.agreement()])
    caution = (
        "The paper's stratified split puts the same texts and readers on both sides, so a model "
        "can score by recognising them. The other splits hold out 30% of the readers or texts."
    )
    yield Section("Prediction", [caution, analyses.accuracy(), _PUBLISHED])
    yield Section("Significance", [analyses.significance()])
    yield Section("Other classifiers", [analyses.classifiers()])
    if any(trials.comprehension):
        yield Section("Comprehension", [analyses.comprehension()])
    if trials.gaze:
        groups = {group: list(names) for group, names in trials.gaze_groups.items()}
        singly = {name: [name] for name in trials.gaze}
        tables = [analyses.ablation("group", groups), analyses.ablation("feature", singly)]
        yield Section("Ablation", tables)
        yield Section("Gaze by rating", [figures.gaze_by_rating(trials), analyses.correlations()])
    if trials.readings:
        note = (
            "Total time on each word, on one scale. A text of several pages shows its first. A gap "
            "is a skipped word that the recording does not name."
        )
        yield Section("Heat maps", [note, *figures.heat_maps(trials)])
