"""Scores texts: `score`, `score_many`, and the `Scorer` behind them."""

from collections.abc import Iterable, Iterator
from os import PathLike
from pathlib import Path

from foveal.manifest import find_model, load_once, read_manifest, reading_model
from foveal.readability.features import Wording, wordings
from foveal.readability.predictor import Prediction, Predictor
from foveal.readability.results import Details, Document
from foveal.readability.scales import Scales, cefr_level, pool, reading_seconds
from foveal.text.formulas import flesch_kincaid_grade, flesch_reading_ease
from foveal.text.language import why_unscored
from foveal.text.recent import Recent
from foveal.text.segment import Segments, segment

KIND = "readability"
FORMAT_VERSION = 2  # 2 added networks that read words, and the word table

Model = str | PathLike[str]

_GROUP_TEXTS = 1_000


def model_folder(model: Model) -> Path:
    """The folder of "default", "fast" or a user's own model."""
    return find_model(model, default="default", fast="fast")


class Scorer:
    """A loaded model. One scorer can serve several threads.

    `threads` limits the CPU threads of the network. With `cache_sentences`, that many recent
    sentences are remembered, so that an edited text costs only what changed. `device` is "cpu",
    or "cuda" with the onnxruntime-gpu package.
    """

    def __init__(
        self,
        model: Model = "default",
        threads: int | None = None,
        cache_sentences: int = 0,
        device: str = "cpu",
    ) -> None:
        folder = model_folder(model)
        manifest = read_manifest(folder, KIND, FORMAT_VERSION)
        with reading_model(folder):
            self.scales = Scales(**manifest["scales"])
            self.scales.check()
        self._predictor = Predictor(folder, threads, device)
        self._predict = Recent(self._predictor, cache_sentences)

    def score(self, text: str) -> Document:
        """The level and reading time of one text."""
        return next(self._score_group([segment(text)]))

    def score_many(self, texts: Iterable[str]) -> Iterator[Document]:
        """A document for each text, lazily and in order. Each equals what `score` gives."""
        if isinstance(texts, str):
            raise TypeError("score_many takes several texts; for one, use score")
        groups = segmented_groups(texts, self._predictor.group_words)
        return (document for group in groups for document in self._score_group(group))

    def _score_group(self, group: list[Segments]) -> Iterator[Document]:
        reasons = [why_unscored(segments) for segments in group]
        texts = [[] if why else wordings(text) for text, why in zip(group, reasons, strict=True)]
        known = self._predict([sentence for text in texts for sentence in text])
        for segments, reason, sentences in zip(group, reasons, texts, strict=True):
            if reason:
                yield Document(segments.text, unscored=reason)
            else:
                yield self._document(segments, sentences, [known[s] for s in sentences])

    def _document(
        self, segments: Segments, sentences: list[Wording], predictions: list[Prediction]
    ) -> Document:
        evidence = pool(sentences, predictions)
        difficulty = self.scales.difficulty(evidence)
        low, grade, high = self.scales.grades(difficulty, evidence.words)
        cefr_value = _rounded(self.scales.text_cefr(evidence), 100)
        _, _, words, syllables, native_ms, learner_ms, _ = zip(*predictions, strict=True)
        counts = sum(words), len(sentences), sum(syllables)
        return Document(
            segments.text,
            difficulty=_rounded(difficulty, 1000),
            grade=_rounded(grade, 10),
            grade_interval=(_rounded(low, 10), _rounded(high, 10)),
            cefr=cefr_level(cefr_value),
            cefr_value=cefr_value,
            native_seconds=_rounded(reading_seconds(sum(native_ms)), 100),
            learner_seconds=_rounded(reading_seconds(sum(learner_ms)), 100),
            flesch_kincaid_grade=round(flesch_kincaid_grade(*counts), 2),
            flesch_reading_ease=round(flesch_reading_ease(*counts), 2),
            word_count=counts[0],
            sentence_count=len(sentences),
            _details=Details(segments, predictions, self.scales, self._predictor.featurize.lexicon),
        )


def _rounded(value: float, steps: int) -> float:
    """To the nearest 1/`steps`, in a quarter of the time of `round`, but careless of ties."""
    return round(value * steps) / steps


def segmented_groups(texts: Iterable[str], size: int = 20_000) -> Iterator[list[Segments]]:
    """Segmented texts, about `size` words at a time. The texts before a bad one still come out."""
    group: list[Segments] = []
    words = 0
    try:
        for text in texts:
            group.append(segment(text))
            words += len(group[-1].tokens)
            if words >= size or len(group) == _GROUP_TEXTS:
                yield group
                group, words = [], 0
    except Exception:
        yield group
        raise
    yield group


def load_scorer(model: Model = "default", device: str = "cpu") -> Scorer:
    """The scorer of a model, loaded once, and again if its folder is trained anew."""
    return load_once(Scorer, model_folder(model), device=device)


def score(text: str, model: Model = "default", device: str = "cpu") -> Document:
    """The level and reading time of `text`. `model` is "default", "fast" or a model folder."""
    return load_scorer(model, device).score(text)


def score_many(
    texts: Iterable[str], model: Model = "default", device: str = "cpu"
) -> Iterator[Document]:
    """`score` for each text: lazy, in input order, and faster than one call at a time."""
    return load_scorer(model, device).score_many(texts)
