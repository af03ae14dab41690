"""The trained part of the rating model: from analysed sentences to ratings."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from safetensors.numpy import load_file, save_file

from foveal.quality.features import INPUTS, passage_features
from foveal.quality.links import BROKEN, Links, find_links
from foveal.quality.networks import Perceptron, sigmoid
from foveal.quality.passage import Floats, Passage
from foveal.quality.rubric import HIGHEST, LOWEST, PROPERTIES

HEADS_FILE = "heads.safetensors"
FACTORS = ("wording", "structure")

_LEAST_WEIGHT = 0.2
_LEAST_DISTINCT = 1 / 3


class Judgement(NamedTuple):
    """A passage's ratings, and its links."""

    ratings: dict[str, float]
    links: Links
    broken: Floats  # for each sentence, the chance that it does not follow the sentence before


@dataclass(frozen=True)
class Heads:
    """The link network, and two networks for each property.

    Wording cannot see the order of the sentences, and structure sees how they relate but not what
    they say. `combine` makes a rating of the two.
    """

    link: Perceptron
    factors: Mapping[str, tuple[Perceptron, Perceptron]]

    def judge(self, passage: Passage) -> Judgement:
        """Rate a passage of one or more sentences."""
        links = find_links(passage)
        doubts = self.link(links.inputs)
        ratings = self.ratings(passage_features(passage, links, doubts))
        broken = sigmoid(doubts[:, BROKEN])
        # Training has no text that is nearly all repetition, so such a text is marked down by rule.
        distinct = len({sentence.text for sentence in passage.sentences}) / len(passage)
        kept = min(distinct / _LEAST_DISTINCT, 1)
        held = {name: LOWEST + (float(rating) - LOWEST) * kept for name, rating in ratings.items()}
        return Judgement(held, links, broken)

    def ratings(self, features: Mapping[str, Floats]) -> dict[str, Floats]:
        """Each property's rating, from the feature groups of one passage or of rows of them."""
        ratings = {}
        for name, networks in self.factors.items():
            wording, structure = (
                sigmoid(network(joined(features, groups)).astype(float))
                for network, groups in zip(networks, INPUTS[name], strict=True)
            )
            ratings[name] = combine(wording, structure)
        return ratings

    def save(self, folder: Path) -> None:
        """Write the weights into `folder`."""
        tensors = self.link.tensors("link")
        for name, networks in self.factors.items():
            for factor, network in zip(FACTORS, networks, strict=True):
                tensors |= network.tensors(f"{name}.{factor}")
        save_file(tensors, folder / HEADS_FILE)

    @classmethod
    def load(cls, folder: Path) -> "Heads":
        """Read the weights that `save` wrote."""
        tensors = load_file(folder / HEADS_FILE)

        def pair(name: str) -> tuple[Perceptron, Perceptron]:
            wording, structure = (Perceptron.from_tensors(tensors, f"{name}.{f}") for f in FACTORS)
            return wording, structure

        return cls(Perceptron.from_tensors(tensors, "link"), {p: pair(p) for p in PROPERTIES})


def combine(wording: Any, structure: Any) -> Any:
    """A rating from the two networks' outputs, each from 0 to 1, as arrays or as tensors.

    Wording gives the most that a text can get, and how far faults of structure count against it.
    """
    weight = _LEAST_WEIGHT + (1 - _LEAST_WEIGHT) * wording[..., 1]
    return LOWEST + (HIGHEST - LOWEST) * wording[..., 0] * (1 - weight * (1 - structure[..., 0]))


def joined(features: Mapping[str, Floats], groups: tuple[str, ...]) -> Floats:
    """These groups of features side by side."""
    return np.concatenate([features[group] for group in groups], axis=-1)
