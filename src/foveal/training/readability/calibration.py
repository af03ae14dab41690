"""Fits a model's `Scales` to its exported network. No test split is used."""

from collections.abc import Sequence
from dataclasses import replace
from statistics import NormalDist

import numpy as np
from scipy.optimize import minimize, minimize_scalar
from scipy.special import log_ndtr

from foveal.readability.predictor import Predictor
from foveal.readability.scales import Curve, Evidence, Scales, pool
from foveal.training.readability.data import Corpora
from foveal.training.readability.tasks import Text, cut, excerpt

# Where each grade starts. Neighbouring Common Core ranges overlap, so a band starts in the middle
# of the overlap. Grade 1, and college from 13 on, extend the ranges.
_GRADE_OF_LEXILE = {190: 1, 420: 2, 780: 4, 967: 6, 1117: 9, 1260: 11, 1385: 13, 1900: 17}
_LEXILE_BAND = 200
_EXCERPT_WORDS = (1, 1, 25, 50, 100, 1000)
_PASSAGE_MIX = [0.4, 0.6]


def calibrate(predictor: Predictor, corpora: Corpora, lexiles: Sequence[float]) -> Scales:
    """The scales for the network that `predictor` runs."""
    random = np.random.default_rng(0)

    def evidence(texts: Sequence[Text]) -> list[Evidence]:
        sentences = list({sentence: None for text in texts for sentence in text})
        known = dict(zip(sentences, predictor(sentences), strict=True))
        return [pool(text, [known[sentence] for sentence in text]) for text in texts]

    school = corpora.split("clear", "dev")
    texts = [cut(item.text) for item in school]
    levels = np.array([item.level for item in school])
    excerpts = evidence([excerpt(text, n, random) for n in _EXCERPT_WORDS for text in texts])
    whole = excerpts[-len(texts) :]
    sentences = corpora.split("cefr_sp", "dev")
    # The fields left empty here are fitted below, since they rest on `difficulty`.
    scales = Scales(
        difficulty_line=np.polyfit([e.difficulty for e in whole], levels, 1).tolist(),
        cefr_line=np.polyfit([e.cefr for e in whole], levels, 1).tolist(),
        grade_curve=_grade_curve(
            [i.level for i in corpora.split("clear", "train", "dev")], lexiles
        ),
        sentence_curve=_sentence_curve(
            [e.cefr for e in evidence([cut(item.text) for item in sentences])],
            [item.level for item in sentences],
        ),
        passage_mix=_PASSAGE_MIX,
        passage_curve=([], []),
        error_terms=[],
        rewrite_error=1.0,
    )

    errors = np.array([scales.difficulty(e) for e in excerpts]) - np.resize(levels, len(excerpts))
    exams = corpora.split("cambridge_exams", "train", "dev")
    # The exams start at A2. A1 is a text of the sentences that either rater put there.
    first_reader = [s for item in sentences if item.level <= 1.5 for s in cut(item.text)]
    passages = evidence([first_reader, *(cut(item.text) for item in exams)])
    scales = replace(
        scales,
        error_terms=_error_terms(errors, np.array([e.words for e in excerpts])),
        passage_curve=_passage_curve(
            np.array([scales.passage_score(e) for e in passages]),
            np.array([1.0, *(item.level for item in exams)]),
        ),
    )

    pairs = corpora.split("onestopenglish", "dev")
    sides = evidence([cut(text) for pair in pairs for text in (pair.harder, pair.easier)])
    scores, spreads = np.array([(scales.difficulty(e), scales.error(e.words)) for e in sides]).T
    leads = (scores[::2] - scores[1::2]) / np.hypot(spreads[::2], spreads[1::2])
    best = minimize_scalar(lambda share: -log_ndtr(leads / share).sum(), bounds=(0.05, 1))
    return replace(scales, rewrite_error=float(best.x))


def _grade_curve(levels: Sequence[float], lexiles: Sequence[float]) -> Curve:
    """Each grade starts at the difficulty that as many texts lie below as below its Lexile."""
    starts = np.array(list(_GRADE_OF_LEXILE))
    below = ((starts[:, None] - np.array(lexiles)) / _LEXILE_BAND + 0.5).clip(0, 1).mean(1)
    return _rising(np.quantile(levels, below)), [float(g) for g in _GRADE_OF_LEXILE.values()]


def _sentence_curve(predicted: Sequence[float], rated: Sequence[float]) -> Curve:
    """A line that gives predictions the raters' mean and spread, so that A1 and C2 occur."""
    slope = np.std(predicted) / np.std(rated)
    ends = np.mean(predicted) + (np.array([1.2, 5.8]) - np.mean(rated)) * slope
    return _with_tails(_rising(ends), [1.2, 5.8])


def _passage_curve(mixed: np.ndarray, levels: np.ndarray) -> Curve:
    """The typical passage of each level lands on that level."""
    present = np.unique(levels)
    centres = np.array([mixed[levels == level].mean() for level in present])
    return _with_tails(_rising(centres, 0.15), present.clip(1.15, 5.8).tolist())


def _rising(points: np.ndarray, least_step: float = 0.01) -> list[float]:
    steps = least_step * np.arange(len(points))
    return [float(point) for point in np.maximum.accumulate(points - steps) + steps]


def _with_tails(inputs: list[float], outputs: list[float]) -> Curve:
    """Gentle slopes out to 1 and 6, so that texts at either end keep their order."""
    return [inputs[0] - 1, *inputs, inputs[-1] + 1.5], [1.0, *outputs, 6.0]


def _error_terms(errors: np.ndarray, words: np.ndarray) -> list[float]:
    """The likeliest variance by length, then scaled so that 80% of the intervals cover."""

    def variance(terms: np.ndarray) -> np.ndarray:
        return np.asarray(terms[0] + terms[1] / (words + terms[2]))

    def misfit(terms: np.ndarray) -> float:
        return float(np.mean(np.log(variance(terms)) + errors**2 / variance(terms)))

    bounds = [(0.01, None), (0.5, None), (1, 30)]
    terms = minimize(misfit, [0.25, 5, 5], bounds=bounds, method="Nelder-Mead").x
    stretch = np.quantile(abs(errors) / np.sqrt(variance(terms)), 0.8) / NormalDist().inv_cdf(0.9)
    return [float(terms[0] * stretch**2), float(terms[1] * stretch**2), float(terms[2])]
