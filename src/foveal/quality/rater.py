"""Rates texts: `rate`, `rate_many`, and the `Rater` behind them."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from foveal.errors import InputError
from foveal.manifest import find_model, load_once, read_manifest, reading_model
from foveal.quality.analyser import Analyser
from foveal.quality.heads import Heads
from foveal.quality.outline import Unit, outline
from foveal.quality.passage import Passage, Sentence
from foveal.quality.results import Rating
from foveal.quality.rubric import PROPERTIES
from foveal.quality.weak_links import weak_links
from foveal.readability.scorer import Model, segmented_groups
from foveal.text.language import NO_PROSE, why_unscored
from foveal.text.recent import Recent
from foveal.text.segment import Segments

if TYPE_CHECKING:
    import polars as pl

KIND = "quality"
FORMAT_VERSION = 1
GENERAL, LAB = "general", "lab"  # the two designs of model

_FEWEST_WORDS = 40
_FEWEST_SENTENCES = 3
_RUN_ON_WORDS = 80  # this many words can be judged even if the writer used no full stops


def _folder(model: Model) -> Path:
    return find_model(model, default="quality")


class Rater:
    """A loaded rating model. One rater can serve several threads.

    `threads` limits the CPU threads of the networks. With `cache_sentences`, that many recent
    sentences are remembered, so that an edited text costs only what changed. A lab's model gives
    the ratings, and the shipped one still finds the weak links.
    """

    def __init__(
        self, model: Model = "default", threads: int | None = None, cache_sentences: int = 0
    ) -> None:
        folder = _folder(model)
        manifest = read_manifest(folder, KIND, FORMAT_VERSION)
        self._lab = None
        with reading_model(folder):
            if manifest["design"] == LAB:
                from foveal.quality.paper.lab_model import LabModel  # loads the parser

                self._lab = LabModel(folder, manifest)
                folder = _folder("default")
            self._heads = Heads.load(folder)
            self._analyse = Recent(Analyser(folder, threads), cache_sentences)

    def rate(self, text: str, gaze: "pl.DataFrame | None" = None) -> Rating:
        """The ratings of one text; with one reader's word measures, that reader's ratings."""
        if gaze is None:
            return next(self.rate_many([text]))
        ratings = self.rate_readers(text, gaze)
        if len(ratings) > 1:
            raise InputError(
                f"the measures hold {len(ratings)} readers of this text; pass one reader's, as "
                f"in measures.filter(reader={next(iter(ratings))!r})"
            )
        return next(iter(ratings.values()))

    def rate_many(self, texts: Iterable[str]) -> Iterator[Rating]:
        """A rating for each text, lazily and in order. Each equals what `rate` gives."""
        if isinstance(texts, str):
            raise TypeError("rate_many takes several texts; for one, use rate")
        return (rating for group in segmented_groups(texts) for rating in self._rate_group(group))

    def rate_readers(self, text: str, gaze: "pl.DataFrame") -> dict[str, Rating]:
        """The ratings that each reader of `text` in a table of word measures would give."""
        from foveal.quality.paper.readings import reading_features, readings_of

        self.require_gaze_model()
        general = self.rate(text)
        return {
            reader: self._by_lab(general, text, reading_features(reading))
            for reader, reading in readings_of(text, gaze).items()
        }

    def require_gaze_model(self) -> None:
        """Raise `InputError` unless this model can use a reader's gaze."""
        if self._lab is None or not self._lab.uses_gaze:
            raise InputError(
                "this model was not trained on readers' gaze. Fit one to your own recordings and "
                "ratings with `foveal train quality --texts DIR --ratings FILE --gaze FILE -o "
                "MODEL`, and give that folder as the model"
            )

    def _rate_group(self, group: list[Segments]) -> Iterator[Rating]:
        reasons = [why_unscored(segments) for segments in group]
        outlines = [[] if why else outline(text) for text, why in zip(group, reasons, strict=True)]
        known = self._analyse(unit.text for units in outlines for unit in units)
        for segments, reason, units in zip(group, reasons, outlines, strict=True):
            if not units:
                yield Rating(unscored=reason or NO_PROSE)
            else:
                yield self._by_lab(self._rating(segments.text, units, known), segments.text, None)

    def _rating(self, text: str, units: list[Unit], known: Mapping[str, Sentence]) -> Rating:
        passage = Passage.of(units, known)
        judgement = self._heads.judge(passage)
        links = weak_links(text, units, passage, judgement)
        return _rated(Rating(weak_links=links, unrated=too_short(units)), judgement.ratings)

    def _by_lab(self, rating: Rating, text: str, gaze: Mapping[str, float | None] | None) -> Rating:
        if self._lab is None or rating.unscored:
            return rating
        ratings = self._lab.ratings(text, gaze)
        absent = {p: "the model was trained without it" for p in PROPERTIES if p not in ratings}
        return _rated(replace(rating, unrated=rating.unrated | absent), ratings)


def _rated(rating: Rating, ratings: Mapping[str, float]) -> Rating:
    organization, coherence, cohesion = (
        None if name in rating.unrated else round(ratings[name], 4) for name in PROPERTIES
    )
    return replace(rating, organization=organization, coherence=coherence, cohesion=cohesion)


def too_short(units: list[Unit]) -> dict[str, str]:
    """The properties that a text of these sentences is too short to show, with the reason."""
    words = sum(unit.words for unit in units)
    reasons = {}
    if words < (_FEWEST_WORDS if len(units) >= _FEWEST_SENTENCES else _RUN_ON_WORDS):
        reasons["organization"] = (
            f"too short: it takes {_FEWEST_SENTENCES} sentences and {_FEWEST_WORDS} words"
        )
    if len(units) == 1 and words < _FEWEST_WORDS:
        reasons["cohesion"] = "too short: one sentence has no links"
    return reasons


def load_rater(model: Model = "default") -> Rater:
    """The rater of a model, loaded once, and again if its folder is trained anew."""
    return load_once(Rater, _folder(model))


def rate(text: str, gaze: "pl.DataFrame | None" = None, model: Model = "default") -> Rating:
    """Organization, coherence and cohesion of `text`, from 1 to 4, and its weakest links.

    `gaze` is one reader's table from `foveal.gaze.measures`. It needs a `model` folder that
    `foveal train quality` fitted to recordings, and the ratings are then that reader's.
    """
    return load_rater(model).rate(text, gaze)


def rate_many(texts: Iterable[str], model: Model = "default") -> Iterator[Rating]:
    """`rate` for each text: lazy, in input order, and faster than one call at a time."""
    return load_rater(model).rate_many(texts)
