"""The sentences that the shipped model learns from: encoded, then projected."""

import hashlib
from collections.abc import Callable, Mapping, Sequence
from functools import cached_property
from pathlib import Path

import numpy as np

from foveal.quality.cues import COUNT, CueReader
from foveal.quality.encoder import Projection, Projections, SentenceEncoder
from foveal.quality.features import development, style, unbrokenness
from foveal.quality.passage import Passage, Sentence
from foveal.quality.predicted_gaze import RATING_MODEL, GazePredictor
from foveal.quality.rubric import PROPERTIES
from foveal.quality.words import load_words
from foveal.readability.session import NETWORK_FILE
from foveal.training.corpora.rated import SCALES
from foveal.training.quality import projections
from foveal.training.quality.cache import cached_rows
from foveal.training.quality.examples import (
    PUBLISHED_RATING,
    SCRAMBLED_RATING,
    Example,
    make_examples,
    polish,
)
from foveal.training.quality.projections import FOLDS, Regression
from foveal.training.quality.sources import SCRAMBLED, Edits, Source, edit_sentences

Log = Callable[[str], None]

_GAZE_SENTENCES = 2_000  # at a time
_PENALTIES = {"organization": 3e3, "coherence": 1e4, "cohesion": 1e4}


class Material:
    """Every sentence of the sources, with all about it that needs no training."""

    def __init__(self, sources: Sequence[Source], folder: Path, store: Path, log: Log) -> None:
        self.sources = sources
        self.edits = edit_sentences(sources)
        self.folds = np.array(
            [n % FOLDS if source.split == "train" else FOLDS for n, source in enumerate(sources)]
        )
        fold_of = {
            text: fold
            for source, fold in zip(sources, self.folds, strict=True)
            for unit in source.units
            for text in (unit.text, *(edit.get(unit.text, unit.text) for edit in self.edits))
        }
        self.rows = {text: row for row, text in enumerate(fold_of)}
        self._row_folds = np.array(list(fold_of.values()))
        texts = list(self.rows)
        # Another encoder gives other states, so each has its own cache.
        encoder = hashlib.sha256((folder / NETWORK_FILE).read_bytes()).hexdigest()[:12]
        self.states = cached_rows(
            store / f"states-{encoder}", texts, SentenceEncoder(folder).states, log
        )
        log("predicting gaze")
        predict = GazePredictor(RATING_MODEL)
        starts = range(0, len(texts), _GAZE_SENTENCES)
        self.gaze = np.concatenate([predict(texts[at : at + _GAZE_SENTENCES]) for at in starts])
        self.cues = list(map(CueReader(load_words(folder)).read, texts))
        words = np.array([cues.counts[COUNT["words"]] for cues in self.cues])
        self.means = np.array(
            [words[rows] @ self.states[rows] / words[rows].sum() for rows in map(self.of, sources)]
        )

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
        published = [s for s in self.sources if s.published and s.split == "train"]
        prose = [self.states[self.of(source)] for source in published]
        registers = np.array(list(map(projections.register_of, self.rows, self.cues)))
        maps = self.fit_wording()
        fitted = Projections(
            projections.fit_topic(prose, [registers[self.of(source)] for source in published]),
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
        edits = ({text: sentences[new] for text, new in edit.items()} for edit in self.edits)
        return make_examples(sources, passages, Edits(*edits), seed)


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
        regressions.append(Regression(rows, scores, np.ones(len(rows)), known, _PENALTIES[name]))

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
