"""Turns a trained network into a model folder: weights, calibration, manifest and card."""

import shutil
from collections.abc import Callable, Sequence
from dataclasses import asdict
from pathlib import Path
from typing import Any

import numpy as np

from foveal.manifest import MANIFEST, SHIPPED, write_manifest
from foveal.readability.features import Featurizer
from foveal.readability.predictor import Predictor
from foveal.readability.scorer import FORMAT_VERSION, KIND, Scorer
from foveal.readability.session import NETWORK_FILE, TOKENIZER_FILE
from foveal.readability.word_table import write_word_table
from foveal.text.lexicon import LEXICON_FILE, load_lexicon
from foveal.training.readability.calibration import calibrate
from foveal.training.readability.card import model_card
from foveal.training.readability.data import Corpora, texts_of
from foveal.training.readability.evaluation import evaluate
from foveal.training.readability.neighbours import Neighbours
from foveal.training.readability.network import Network
from foveal.training.readability.tasks import cut

_RANGE_TEXTS = 25  # from each corpus


def package(
    network: Network | Neighbours,
    corpora: Corpora,
    lexiles: Sequence[float],
    training: dict[str, Any],
    out: Path,
    log: Callable[[str], None],
) -> None:
    """Write the model folder `out`. `training` describes the run, for the manifest and the card."""
    (out / MANIFEST).unlink(missing_ok=True)
    log("exporting")
    featurize = Featurizer(network.encoder.tokenizer, load_lexicon())
    random = np.random.default_rng(0)
    sample = [
        [sentence for n in random.permutation(len(items))[:_RANGE_TEXTS]
         for sentence in cut(texts_of(items[n])[0])[:4]]
        for name in corpora.items
        if (items := corpora.split(name, "train"))
    ]  # fmt: skip
    network.export(out / NETWORK_FILE, [featurize(sentences) for sentences in sample])
    network.encoder.tokenizer.save(str(out / TOKENIZER_FILE), pretty=False)
    # A copy, so that the folder gives the same scores after the shipped lexicon has changed.
    shutil.copyfile(SHIPPED / "lexicon" / LEXICON_FILE, out / LEXICON_FILE)
    if isinstance(network, Neighbours):  # beside a transformer, look-ups take no time
        write_word_table(out, featurize)

    log("calibrating")
    scales = calibrate(Predictor(out), corpora, lexiles)
    write_manifest(out, KIND, FORMAT_VERSION, training=training, scales=asdict(scales))
    log("measuring on the development splits")
    results = [result.values() for result in evaluate(Scorer(out), corpora, "dev")]
    (out / "card.md").write_text(model_card(training, results), encoding="utf-8")
