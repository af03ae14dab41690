"""Builds the shipped rating model from the corpora."""

import shutil
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from random import Random

import numpy as np

from foveal.manifest import SHIPPED, write_manifest
from foveal.quality.features import passage_features
from foveal.quality.heads import Heads
from foveal.quality.links import find_links
from foveal.quality.networks import Perceptron
from foveal.quality.paper.ngrams import NgramModel
from foveal.quality.passage import Passage, Sentence
from foveal.quality.rater import FORMAT_VERSION, GENERAL, KIND
from foveal.quality.rubric import PROPERTIES
from foveal.readability.session import NETWORK_FILE, TOKENIZER_FILE
from foveal.training.quality.examples import WHOLE, Example
from foveal.training.quality.export_encoder import export_encoder
from foveal.training.quality.fit_link import fit_link, link_families
from foveal.training.quality.fit_ratings import fit_factors
from foveal.training.quality.material import Log, Material
from foveal.training.quality.sources import Source, load_sources
from foveal.training.quality.word_table import write_word_table

Features = dict[str, np.ndarray]

_SAMPLE_SENTENCES = 500
_LINK_FOLDS = 4
_LINK_RUN = 60  # sources


def link_sources(examples: Sequence[Example]) -> dict[Passage, Source]:
    """What the link network learns from: published prose, and some of the learners' essays."""
    whole = {e.passage: e.source for e in examples if e.kind == WHOLE}
    essays = [item for item in whole.items() if item[1].corpus == "ellipse"]
    return dict([item for item in whole.items() if item[1].published] + essays[::4])


def fit_links(examples: Sequence[Example], seed: int) -> tuple[Perceptron, list[Perceptron]]:
    """The link network to ship, and for each example one that has not seen its text.

    A network finds its own training texts too sound, and ratings fitted to that would be harsh.
    """
    # In runs, as the versions of one text lie together.
    sources = dict.fromkeys(id(example.source) for example in examples)
    folds = {source: number // _LINK_RUN % _LINK_FOLDS for number, source in enumerate(sources)}
    known = link_sources(examples)
    families = link_families(list(known), seed)
    held = [folds[id(source)] for source in known.values()]
    networks = [
        fit_link([f for own, n in zip(families, held, strict=True) if n != fold for f in own], seed)
        for fold in range(_LINK_FOLDS + 1)
    ]
    return networks[-1], [networks[folds[id(example.source)]] for example in examples]


def features_of(examples: Sequence[Example], links: Iterable[Perceptron]) -> Features:
    """Each group of features, with a row for each example. `links` has a network for each."""
    rows = []
    for example, link in zip(examples, links, strict=False):
        passage = example.passage.part(slice(None))  # so that its cached arrays do not pile up
        found = find_links(passage)
        rows.append(passage_features(passage, found, link(found.inputs)))
    return {group: np.array([row[group] for row in rows]) for group in rows[0]}


@dataclass(frozen=True)
class Trained:
    """A finished model, with what it takes to train variants of it."""

    material: Material
    sentences: dict[str, Sentence]
    examples: list[Example]
    features: Features
    heads: Heads


def train_rater(
    data: Path, share: Path, folder: Path, store: Path, seed: int, log: Log, export: bool = False
) -> Trained:
    """Write a model into `folder`. Sentences' states are kept in `store` for a rerun.

    The encoder is not trained, so the shipped one is copied, unless it is to be exported anew.
    """
    folder.mkdir(parents=True, exist_ok=True)
    sources = load_sources(data)
    training = [source for source in sources if source.split == "train"]
    write_word_table(share, folder)
    if export:
        texts = [unit.text for source in training for unit in source.units]
        export_encoder(folder, Random(0).sample(texts, _SAMPLE_SENTENCES))
    else:
        for name in (NETWORK_FILE, TOKENIZER_FILE):
            shutil.copyfile(SHIPPED / "quality" / name, folder / name)
    prose = (unit.text for source in training if source.published for unit in source.units)
    NgramModel.fit(dict.fromkeys(prose)).save(folder)

    material = Material(sources, folder, store, log)
    log("fitting the projections")
    fitted, sentences = material.fit_projections()
    examples = material.examples(sentences, "train", seed)
    log("fitting the link network")
    link, unseen = fit_links(examples, seed)
    log("fitting the ratings")
    features = features_of(examples, unseen)
    heads = Heads(link, {name: fit_factors(examples, features, name, seed) for name in PROPERTIES})
    fitted.save(folder)
    heads.save(folder)
    write_manifest(folder, KIND, FORMAT_VERSION, design=GENERAL, seed=seed)
    return Trained(material, sentences, examples, features, heads)
