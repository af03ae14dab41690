"""Builds the shipped rating model from the corpora."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from random import Random

import numpy as np

from foveal.manifest import write_manifest
from foveal.quality.cues import COUNT, CueReader
from foveal.quality.encoder import Projection, Projections, SentenceEncoder, as_wording
from foveal.quality.features import development, passage_features, style, unbrokenness
from foveal.quality.heads import Heads
from foveal.quality.links import find_links
from foveal.quality.networks import Perceptron
from foveal.quality.paper.ngrams import NgramModel
from foveal.quality.passage import Passage, Sentence
from foveal.quality.predicted_gaze import GazePredictor
from foveal.quality.rater import FORMAT_VERSION, GENERAL, KIND
from foveal.quality.rubric import PROPERTIES
from foveal.quality.words import WORDS_FILE, load_words
from foveal.readability.session import NETWORK_FILE
from foveal.training.corpora.rated import SCALES
from foveal.training.quality import projections
from foveal.training.quality.cache import cached_rows
from foveal.training.quality.examples import (
    PUBLISHED_RATING,
    SCRAMBLED_RATING,
    WHOLE,
    Example,
    make_examples,
    polish,
)
from foveal.training.quality.export_encoder import export_encoder
from foveal.training.quality.fit_link import fit_link
from foveal.training.quality.fit_ratings import fit_factors
from foveal.training.quality.projections import FOLDS, Regression
from foveal.training.quality.sources import SCRAMBLED, Source, bare_sentences, load_sources
from foveal.training.quality.word_table import write_word_table

Log = Callable[[str], None]
Features = dict[str, np.ndarray]

_SAMPLE_SENTENCES = 500
_GAZE_SENTENCES = 6


class Material:
    """Every sentence of the sources, with all about it that needs no training."""

    def __init__(self, sources: Sequence[Source], folder: Path, store: Path, log: Log) -> None:
        self.sources = sources
        self.bare = {text: bare for s in sources for text, bare in bare_sentences(s).items()}
        self.folds = np.array(
            [n % FOLDS if source.split == "train" else FOLDS for n, source in enumerate(sources)]
        )
        fold_of = {
            text: fold
            for source, fold in zip(sources, self.folds, strict=True)
            for unit in source.units
            for text in (unit.text, self.bare.get(unit.text, unit.text))
        }
        self.rows = {text: row for row, text in enumerate(fold_of)}
        self._row_folds = np.array(list(fold_of.values()))
        texts = list(self.rows)
        encoder = SentenceEncoder(folder)
        self.states = cached_rows(
            store / "states", texts, lambda part: encoder.states(list(map(as_wording, part))), log
        )
        self.gaze = self._sampled_gaze(store, log)
        self.cues = list(map(CueReader(load_words(folder)).read, texts))
        words = np.array([cues.counts[COUNT["words"]] for cues in self.cues])
        self.means = np.array(
            [words[rows] @ self.states[rows] / words[rows].sum() for rows in map(self.of, sources)]
        )

    def _sampled_gaze(self, store: Path, log: Log) -> np.ndarray:
        """Predicted gaze of a few sentences spread over each source. The rest take their mean."""
        samples = [s.units[:: -(-len(s.units) // _GAZE_SENTENCES)] for s in self.sources]
        texts = [unit.text for sample in samples for unit in sample]
        predictor = GazePredictor()
        sampled = cached_rows(
            store / "gaze", texts, lambda part: predictor(list(map(as_wording, part))), log
        ).astype(np.float32)
        gaze = np.zeros((len(self.rows), sampled.shape[1]), np.float32)
        parts = np.split(sampled, np.cumsum([len(sample) for sample in samples])[:-1])
        for source, sample, part in zip(self.sources, samples, parts, strict=True):
            gaze[self.of(source)] = np.average(part, 0, [unit.words for unit in sample])
        gaze[[self.rows[text] for text in texts]] = sampled
        for text, bare in self.bare.items():
            gaze[self.rows[bare]] = gaze[self.rows[text]]
        return gaze

    @cached_property
    def _controls(self) -> np.ndarray:
        """The features of each source that the heads see apart from the states."""
        unset = [np.zeros(0, np.float32)] * 5
        sentences = {
            text: Sentence(text, self.cues[row], *unset) for text, row in self.rows.items()
        }
        passages = (Passage.of(source.units, sentences) for source in self.sources)
        return np.array([[*style(p), *development(p), unbrokenness(p)] for p in passages])

    def of(self, source: Source) -> list[int]:
        """The rows of a source's sentences."""
        return [self.rows[unit.text] for unit in source.units]

    def fit_wording(self, without: str = "") -> list[Projection]:
        """The wording maps of each fold, leaving out the corpus `without`."""
        used = [n for n, s in enumerate(self.sources) if s.split == "train" and s.corpus != without]
        return projections.fit_wording(
            self.means, self.folds, _regressions(self.sources, self._controls, used)
        )

    def wording(self, maps: Sequence[Projection]) -> np.ndarray:
        """Each sentence's estimates, from the map that was fitted without its text."""
        estimates = np.zeros((len(self.rows), len(maps[0].biases)), np.float32)
        for fold, projection in enumerate(maps):
            for rows in np.array_split(np.flatnonzero(self._row_folds == fold), 20):
                estimates[rows] = projection(self.states[rows].astype(np.float32))
        return estimates

    def fit_projections(self) -> tuple[Projections, dict[str, Sentence]]:
        """The maps to ship, and every sentence as training sees it."""
        prose = [
            self.states[self.of(s)] for s in self.sources if s.published and s.split == "train"
        ]
        maps = self.fit_wording()
        fitted = Projections(
            projections.fit_topic(prose),
            projections.fit_shape(prose),
            projections.fit_place(prose),
            maps[-1],
        )
        views = [fitted(part.astype(np.float32)) for part in np.array_split(self.states, 50)]
        *vectors, _ = (np.concatenate(parts) for parts in zip(*views, strict=True))
        rows = zip(self.rows, self.cues, *vectors, self.wording(maps), self.gaze, strict=True)
        return fitted, {row[0]: Sentence(*row) for row in rows}

    def examples(self, sentences: Mapping[str, Sentence], split: str, seed: int) -> list[Example]:
        """The examples of a split."""
        sources = [source for source in self.sources if source.split == split]
        passages = [Passage.of(source.units, sentences) for source in sources]
        bare = {text: sentences[bare] for text, bare in self.bare.items()}
        return make_examples(sources, passages, bare, seed)


def _regressions(
    sources: Sequence[Source], controls: np.ndarray, used: Sequence[int]
) -> list[Regression]:
    """One for each property's rank within a corpus, then three over all kinds of text."""
    regressions = []
    for name in PROPERTIES:
        rows = np.array(
            [n for n in used if (s := SCALES.get(sources[n].corpus)) and s.rates == name]
        )
        scores = np.array([sources[n].score for n in rows])
        corpora = np.array([sources[n].corpus for n in rows])
        for corpus in set(corpora):
            own = corpora == corpus
            scores[own] = (scores[own] - scores[own].mean()) / scores[own].std()
        known = np.hstack([controls[rows], corpora[:, None] == np.unique(corpora)])
        regressions.append(Regression(rows, scores, np.ones(len(rows)), known))

    def rating(source: Source) -> float:
        if source.score is not None:
            return SCALES[source.corpus].to_rubric(source.score)
        return PUBLISHED_RATING if source.published else SCRAMBLED_RATING

    rows = np.array(used)
    ratings = np.array([rating(sources[n]) for n in used])
    scrambled = np.array([sources[n].corpus == SCRAMBLED for n in used], float)
    return [
        *regressions,
        Regression(rows, ratings, np.ones(len(rows)), controls[rows, :0]),
        Regression(
            rows,
            np.array([polish(sources[n]) for n in used]),
            np.ones(len(rows)),
            controls[rows, :0],
        ),
        Regression(rows, scrambled, 1 + 10 * scrambled, controls[rows, :0]),
    ]


def link_passages(examples: Sequence[Example]) -> list[Passage]:
    """What the link network learns from: published prose, and some of the learners' essays.

    The essays are not chosen by score, or having been seen would give their scores away.
    """
    whole = {example.passage: example.source for example in examples if example.kind == WHOLE}
    essays = [passage for passage, source in whole.items() if source.corpus == "ellipse"]
    return [passage for passage, source in whole.items() if source.published] + essays[::4]


def features_of(examples: Sequence[Example], link: Perceptron) -> Features:
    """Each group of features, with a row for each example."""
    rows = []
    for example in examples:
        passage = example.passage.part(slice(None))  # so that its cached arrays do not pile up
        links = find_links(passage)
        rows.append(passage_features(passage, links, link(links.inputs)))
    return {group: np.array([row[group] for row in rows]) for group in rows[0]}


@dataclass(frozen=True)
class Trained:
    """A finished model, with what the comparisons in `evaluation` need to train variants of it."""

    material: Material
    sentences: dict[str, Sentence]
    examples: list[Example]
    features: Features
    heads: Heads


def train_rater(data: Path, share: Path, folder: Path, store: Path, seed: int, log: Log) -> Trained:
    """Write a model into `folder`. Sentences' states and gaze are kept in `store` for a rerun."""
    folder.mkdir(parents=True, exist_ok=True)
    sources = load_sources(data)
    training = [source for source in sources if source.split == "train"]
    if not (folder / WORDS_FILE).exists():
        write_word_table(share, folder)
    if not (folder / NETWORK_FILE).exists():
        texts = [unit.text for source in training for unit in source.units]
        export_encoder(folder, Random(0).sample(texts, _SAMPLE_SENTENCES))
    prose = (unit.text for source in training if source.published for unit in source.units)
    NgramModel.fit(dict.fromkeys(prose)).save(folder)

    material = Material(sources, folder, store, log)
    log("fitting the projections")
    fitted, sentences = material.fit_projections()
    examples = material.examples(sentences, "train", seed)
    log("fitting the link network")
    link = fit_link(link_passages(examples), seed)
    log("fitting the ratings")
    features = features_of(examples, link)
    heads = Heads(link, {name: fit_factors(examples, features, name, seed) for name in PROPERTIES})
    fitted.save(folder)
    heads.save(folder)
    write_manifest(folder, KIND, FORMAT_VERSION, design=GENERAL, seed=seed)
    return Trained(material, sentences, examples, features, heads)
