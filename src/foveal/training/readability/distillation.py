"""The tasks of the `fast` model: to say of each sentence and word what a larger model says."""

from collections.abc import Callable, Sequence
from typing import Any

import torch
from torch import Tensor
from torch.nn import functional

from foveal.readability.features import Wording
from foveal.readability.outputs import DIFFICULTY, NATIVE, gaze_measures
from foveal.readability.predictor import Predictor, gaze_of
from foveal.training.readability.tasks import Example, Predictions, Task

_PART = 10_000  # sentences
_IMITATION = (160, 8.0)  # sentences in each step, and the weight of their loss
# So many times the examples and the weight that `default` gives them, or imitation drowns them.
_RAISED = {"first_readers": (3, 4), "same_level": (3, 4), "geco": (2, 2)}
_GAZE_UNITS = torch.tensor([100.0, 200.0, 70.0, 0.25])


def fast_tasks(
    tasks: dict[str, Task],
    teacher: Predictor,
    sentences: Sequence[Wording],
    log: Callable[[str], None],
) -> dict[str, Task]:
    """The `tasks` of `default`, weighted anew, and the imitation of `teacher` on `sentences`."""
    for name in _RAISED.keys() & tasks.keys():
        examples, weight = _RAISED[name]
        tasks[name].per_step *= examples
        tasks[name].weight *= weight
    return tasks | {"model_labelled": ImitationTask(teacher, sentences, *_IMITATION, log)}


def fast_rate(parameter: str) -> float:
    """The peak learning rate of a parameter. A quicker table learns the gaze corpora by heart."""
    return 5e-4 if ".pieces." in parameter else 6e-3


class ImitationTask(Task):
    """Regression on the teacher's levels and gaze."""

    def __init__(
        self,
        teacher: Predictor,
        sentences: Sequence[Wording],
        per_step: float,
        weight: float,
        log: Callable[[str], None],
    ) -> None:
        examples = []
        for start in range(0, len(sentences), _PART):
            part = sentences[start : start + _PART]
            examples += [Example([[s]], p) for s, p in zip(part, teacher(part), strict=True)]
            log(f"labelled {len(examples):,} of {len(sentences):,} sentences")
        # Beginners' sentences are rare in print, but are what many users bring.
        examples += [example for example in examples if example.target.cefr < 1.8] * 4
        super().__init__(examples, per_step, weight)

    def forward(self, predictions: Predictions, targets: list[Any]) -> Tensor:
        errors = predictions.levels - torch.tensor([(t.difficulty, t.cefr) for t in targets])
        # A sentence counts in a text's difficulty by its words.
        words = torch.tensor([float(target.words) for target in targets])
        weights = torch.ones_like(errors)
        weights[:, DIFFICULTY] = words / words.mean() / 2
        gaze = gaze_measures(predictions.words[:, NATIVE.start :].view(-1, 2, 4), torch)
        wanted = torch.from_numpy(gaze_of(targets))
        gaze_loss = functional.mse_loss(gaze / _GAZE_UNITS, wanted / _GAZE_UNITS)
        return (errors**2 * weights).mean(0).sum() + 2 * gaze_loss
