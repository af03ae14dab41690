"""Fits the paper's network to a lab's own ratings, and saves it as a model folder."""

import shutil
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path

import numpy as np
from safetensors.numpy import save_file

from foveal.errors import InputError
from foveal.manifest import SHIPPED, write_manifest
from foveal.metrics import nearest_labels, quadratic_weighted_kappa
from foveal.quality.encoder import ENCODER_FILES
from foveal.quality.paper.lab_model import NETWORKS_FILE, WITH_GAZE, WITHOUT_GAZE
from foveal.quality.paper.ngrams import NgramModel
from foveal.quality.paper.text_features import TextFeatures
from foveal.quality.paper.vectors import TableVectors
from foveal.quality.rater import FORMAT_VERSION, KIND, LAB
from foveal.quality.rubric import PROPERTIES
from foveal.quality.words import WORDS_FILE
from foveal.text.files import find_documents, read_text
from foveal.training.quality.network import Schedule, fit_network
from foveal.training.quality.trials import Trials

Columns = dict[str, np.ndarray]

_FOLDS = 5


def load_features(vectors: Path | None = None, corpus: Path | None = None) -> TextFeatures:
    """The text features, with a user's word vectors or language-model corpus if they are given."""
    features = TextFeatures.load()
    if vectors:
        features = replace(features, vectors=TableVectors.read(vectors))
    if corpus:
        paths = find_documents(corpus) if corpus.is_dir() else [corpus]
        model = NgramModel.fit(map(read_text, paths))
        if not model.words:
            raise InputError(f"{corpus} has no words to build a language model from")
        features = replace(features, language_model=model)
    return features


def by_trial(trials: Trials, by_text: Mapping[str, Mapping[str, float]]) -> Columns:
    """Features of texts as columns with a value for each trial."""
    names = next(iter(by_text.values()))
    return {n: np.array([by_text[text][n] for text in trials.names], float) for n in names}


def check_new_folder(folder: Path) -> None:
    """Refuse to write a model over anything."""
    if folder.exists() and (not folder.is_dir() or any(folder.iterdir())):
        raise InputError(f"{folder} is not an empty folder; name a new one, or remove it first")


def train_lab_model(
    trials: Trials, features: TextFeatures, folder: Path, schedule: Schedule, seed: int = 0
) -> str:
    """Fit and save a model, and return its card.

    The folder holds the word table, vectors and language model too, so that a later release of
    foveal cannot change them under it.
    """
    check_new_folder(folder)
    text = by_trial(trials, {name: features(text) for name, text in trials.texts.items()})
    inputs = {WITHOUT_GAZE: text} | ({WITH_GAZE: text | trials.gaze} if trials.gaze else {})
    properties = [name for name in PROPERTIES if name in trials.targets]
    tensors: dict[str, np.ndarray] = {}
    scores = []
    for kind, columns in inputs.items():
        for name in properties:
            target = trials.targets[name]
            rated = np.isfinite(target.values)
            table, ratings = np.column_stack(list(columns.values()))[rated], target.values[rated]
            network = fit_network(table, list(columns), ratings, schedule, seed)
            tensors |= network.tensors(f"{kind}.{name}")
            cells = []
            for groups in (trials.readers[rated], trials.names[rated]):
                guesses = _cross_validate(table, list(columns), ratings, groups, schedule, seed)
                if guesses is None:
                    cells.append("–")
                else:
                    classes = nearest_labels(guesses, target.labels)
                    cells.append(f"{quadratic_weighted_kappa(ratings, classes, target.labels):.2f}")
            scores.append(f"| {name} | {kind} | {' | '.join(cells)} |")

    folder.mkdir(parents=True, exist_ok=True)
    own_vectors = not isinstance(features.vectors, TableVectors)
    for file in (WORDS_FILE, *(ENCODER_FILES if own_vectors else ())):
        shutil.copyfile(SHIPPED / "quality" / file, folder / file)
    if isinstance(features.vectors, TableVectors):
        features.vectors.save(folder)
    features.language_model.save(folder)
    save_file(tensors, folder / NETWORKS_FILE)
    card = _card(trials, scores, schedule, seed)
    (folder / "card.md").write_text(card, encoding="utf-8")
    names = {kind: list(columns) for kind, columns in inputs.items()}
    write_manifest(folder, KIND, FORMAT_VERSION, design=LAB, properties=properties, inputs=names)
    return card


def _cross_validate(
    table: np.ndarray,
    names: list[str],
    ratings: np.ndarray,
    groups: np.ndarray,
    schedule: Schedule,
    seed: int,
) -> np.ndarray | None:
    """Each rating as predicted by a network that saw nothing of its group."""
    folds = np.unique(groups, return_inverse=True)[1] % _FOLDS
    if not folds.any():
        return None
    guesses = np.zeros(len(ratings))
    for fold in np.unique(folds):
        held = folds == fold
        network = fit_network(table[~held], names, ratings[~held], schedule, seed)
        guesses[held] = network(table[held])[:, 0]
    return guesses


def _card(trials: Trials, scores: list[str], schedule: Schedule, seed: int) -> str:
    lines = [
        "# A rating model fitted to one lab's data",
        "",
        f"{len(trials.names)} trials of {len(set(trials.readers))} readers on {len(trials.texts)} "
        f"texts; {schedule.epochs} epochs, seed {seed}.",
        *trials.notes,
        "",
        f"Quadratic weighted kappa by {_FOLDS}-fold cross-validation; 0 is chance:",
        "",
        "| Property | Features | Unseen readers | Unseen texts |",
        "|---|---|---|---|",
        *scores,
        "",
        "It holds for readers, texts and a screen layout like those that it was fitted to.",
    ]
    return "\n".join(lines) + "\n"
