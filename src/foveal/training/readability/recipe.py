"""The mix of tasks and the learning rates of `default`, chosen on the development splits."""

from collections.abc import Sequence

from foveal.training.corpora.gaze import GazePassage
from foveal.training.corpora.graded import Graded
from foveal.training.fitting import layer_rate
from foveal.training.readability.anchoring import FirstReaderTask, SameLevelTask
from foveal.training.readability.data import Corpora
from foveal.training.readability.tasks import ExcerptTask, GazeTask, LevelTask, RankTask, Task

CLEAR_PER_STEP = 4
TAUGHT_PER_STEP = 12

# Examples in each step, and the weight of their loss.
_RANKING = {"onestopenglish": (5, 0.5), "wiki_kauchak": (2, 0.04), "swipe": (0.25, 0.04)}
_GAZE = {
    "geco": (8, 0.8),
    "meco_natives": (0.5, 0.15),
    "meco_learners": (0.5, 0.2),
    "meco_learner_means": (0.5, 0.25),
    "ucl": (0.5, 0.04),
    "zuco": (2, 0.15),
    "lab": (4, 0.5),
}
_ANCHORS = {"native": "meco_natives", "learner": "meco_learners"}


def make_tasks(corpora: Corpora, taught: Sequence[Graded], gaze: bool) -> dict[str, Task]:
    """A task for each corpus with training data. `taught` are passages that a teacher labelled.

    MECO sets the scales of the gaze outputs, except where a lab has brought its own readers.
    """
    train = {name: corpora.split(name, "train") for name in corpora.items}
    anchors = _ANCHORS | {passage.readers: "lab" for passage in train.get("lab", [])}
    tasks: dict[str, Task] = {
        "clear": ExcerptTask(train["clear"], CLEAR_PER_STEP, 0.8 if taught else 1.2),
        "cefr_sp": LevelTask(train["cefr_sp"], 12, 0.8, mix=(0.0, 1.0)),
        "first_readers": FirstReaderTask(train["cefr_sp"], 1, 0.08),
        "same_level": SameLevelTask(
            [item for item in train["clear"] if item.level < 0.5]
            + [item for item in train["cefr_sp"] if item.level <= 3.5][::3],
            7,
            0.7,
        ),
    }
    if taught:
        tasks["model_labelled"] = ExcerptTask(taught, TAUGHT_PER_STEP, 2.4)
    for name, items in train.items():
        if not items:
            continue
        if name == "readme_pp":
            tasks[name] = LevelTask(items, 4, 0.3, mix=(0.0, 1.0), offset=0.0)
        elif name == "cambridge_exams":
            tasks[name] = LevelTask(items, 0.5, 0.05, mix=(0.6, 1.2), offset=0.0, excerpt_words=130)
        elif name in _RANKING:
            tasks[name] = RankTask(items, *_RANKING[name])
        elif isinstance(items[0], GazePassage) and gaze:
            tasks[name] = GazeTask(items, *_GAZE[name], anchor=name in anchors.values())
    return tasks


def default_rate(parameter: str, depth: int) -> float:
    """The peak learning rate of a parameter of the `default` model."""
    if parameter.startswith("tasks."):
        return 5e-3
    if ".encoder." in parameter:
        return layer_rate(parameter, 1.5e-4, 0.85, depth) or 6e-5
    return 2e-3 if ".learner_head." in parameter else 5e-4
