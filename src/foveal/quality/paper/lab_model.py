"""A model fitted to one lab's ratings, at run time."""

import math
from collections.abc import Mapping
from functools import lru_cache
from pathlib import Path
from typing import Any

import numpy as np
from safetensors.numpy import load_file

from foveal.errors import InputError
from foveal.quality.networks import Perceptron
from foveal.quality.paper.text_features import TextFeatures
from foveal.quality.rubric import HIGHEST, LOWEST

NETWORKS_FILE = "networks.safetensors"
WITHOUT_GAZE, WITH_GAZE = "text", "text and gaze"

_MARGIN = 0.25


class LabModel:
    """The paper's network for each property, without gaze and, if the lab recorded it, with."""

    def __init__(self, folder: Path, manifest: Mapping[str, Any]) -> None:
        tensors = load_file(folder / NETWORKS_FILE)
        # One text is often rated for many readers.
        self._text_features = lru_cache(1)(TextFeatures.load(folder))
        self._inputs: dict[str, list[str]] = manifest["inputs"]
        self._networks = {
            kind: {
                p: Perceptron.from_tensors(tensors, f"{kind}.{p}") for p in manifest["properties"]
            }
            for kind in self._inputs
        }

    @property
    def uses_gaze(self) -> bool:
        """Whether the model was trained on gaze."""
        return WITH_GAZE in self._inputs

    def ratings(self, text: str, gaze: Mapping[str, float | None] | None) -> dict[str, float]:
        """The lab's ratings of `text`; with the 11 `gaze` features, those of that reader."""
        kind = WITHOUT_GAZE if gaze is None else WITH_GAZE
        features = {**self._text_features(text), **(gaze or {})}
        # A reader who fixated no word twice has no second fixation; any other gap is the file's.
        absent = [
            n for n in self._inputs[kind] if features[n] is None and n != "second_fixation_ms"
        ]
        if absent:
            raise InputError(
                f"the recording does not give {', '.join(absent)}, which the model was trained on; "
                "export its fixations, or all interest-area columns"
            )
        inputs = np.array([features[name] for name in self._inputs[kind]], float)
        return {
            name: _on_scale(float(net(inputs)[0])) for name, net in self._networks[kind].items()
        }


def _on_scale(rating: float) -> float:
    """`rating`, bent near the ends of the scale so that it stays inside and keeps its order."""
    inner = min(max(rating, LOWEST + _MARGIN), HIGHEST - _MARGIN)
    return inner + _MARGIN * 2 / math.pi * math.atan((rating - inner) / _MARGIN * math.pi / 2)
