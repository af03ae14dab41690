"""The features of a whole passage, in groups. All but `development` are means or shares."""

import numpy as np
from numpy.typing import ArrayLike

from foveal.quality.cues import COUNT, FLAG
from foveal.quality.links import BROKEN, DISORDER, FOREIGN, Links
from foveal.quality.networks import sigmoid
from foveal.quality.passage import Floats, Passage
from foveal.quality.predicted_gaze import STABLE_COLUMNS

# What each rating is made from: the groups for its wording factor, and for its structure factor.
INPUTS = {
    "organization": (
        ("estimates", "style", "gaze", "development", "layout"),
        ("flow", "layout", "paragraphs"),
    ),
    "coherence": (("estimates", "style", "gaze"), ("flow",)),
    "cohesion": (
        ("estimates", "style", "gaze", "development", "layout"),
        ("flow", "ties", "layout", "paragraphs"),
    ),
}

_LONG_PARAGRAPH_WORDS = 400
_DEVELOPED_LEMMAS = 250  # more gives no further credit
_STYLE = [FLAG[name] for name in ("subordinator", "and", "lower_start", "unfinished", "connective")]


def passage_features(passage: Passage, links: Links, doubts: Floats) -> dict[str, Floats]:
    """Every group. `doubts` holds the link network's outputs for each sentence."""
    # A heading announces a change of subject, so the link across it is not judged.
    judged = ~passage.after_heading
    judged[0] = False
    groups: dict[str, ArrayLike] = {
        "estimates": mean_by_words(passage, np.array([s.wording for s in passage.sentences])),
        "style": style(passage),
        "gaze": mean_by_words(passage, np.array([s.gaze for s in passage.sentences]))[
            STABLE_COLUMNS
        ],
        "development": development(passage),
        "layout": [unbrokenness(passage), 1 - 1 / len(set(passage.paragraphs.tolist()))],
        "flow": _flow(passage, links, doubts, judged),
        "ties": _ties(passage, links, judged),
        "paragraphs": _paragraphs(passage, links, doubts, judged),
    }
    return {name: np.asarray(values, np.float32) for name, values in groups.items()}


def mean_by_words(passage: Passage, rows: Floats) -> Floats:
    """The mean of a row for each sentence, with longer sentences counting for more."""
    return passage.words @ rows / passage.words.sum()


def unbrokenness(passage: Passage) -> float:
    """From 0 to 1, how much of a passage lies in overlong paragraphs; 0.5 for one of 400 words."""
    sizes = np.bincount(passage.paragraphs, passage.words)
    return float(sizes @ (sizes**2 / (sizes**2 + _LONG_PARAGRAPH_WORDS**2)) / sizes.sum())


def _mean(values: np.ndarray, empty: float = 0.0) -> float:
    return float(values.sum() / len(values)) if len(values) else empty


def style(passage: Passage) -> list[float]:
    """Slips, punctuation and the build of sentences."""
    words, totals = passage.words, passage.counts.sum(0)
    shares = words / totals[COUNT["words"]]
    lengths = np.log(words)
    return [
        *np.sqrt(totals[1:] / totals[COUNT["words"]]),
        *passage.flags[:, _STYLE].mean(0),
        shares @ lengths,
        lengths.std(),
        shares @ (words > 45),
    ]


def development(passage: Passage) -> list[float]:
    """How much a text says. Saying it again adds nothing."""
    lemmas = set().union(*(sentence.cues.content for sentence in passage.sentences))
    distinct = {s.text: s.cues.counts[COUNT["words"]] for s in passage.sentences}
    relations = passage.flags[:, FLAG["addition"] : FLAG["connective"]].max(0)
    return [
        np.log1p(min(len(lemmas), _DEVELOPED_LEMMAS)),
        np.log1p(min(sum(distinct.values()), 4 * _DEVELOPED_LEMMAS)),
        np.log1p(min(len(distinct), _DEVELOPED_LEMMAS // 4)),
        relations.mean(),
        *relations[-3:],
    ]


def _flow(passage: Passage, links: Links, doubts: Floats, judged: np.ndarray) -> list[float]:
    broken, foreign = sigmoid(doubts[:, [BROKEN, FOREIGN]]).T
    count = int(judged.sum())
    repeated = len(passage) - len({sentence.text.lower() for sentence in passage.sentences})
    return [
        1 / np.sqrt(min(count, 40) + 1),
        _mean(doubts[~passage.after_heading, DISORDER]),
        _mean(broken[judged]),
        _mean(broken[judged] ** 3),
        _mean((1 - broken[judged]) ** 3),
        broken[0] / np.sqrt(min(count, 40) + 1),
        _mean(doubts[:, FOREIGN]),
        _mean(foreign),
        _mean(foreign**3),
        np.sqrt(_mean(foreign**3)),
        _mean(links.similarity[judged]),
        _mean(links.distant_similarity),
        _mean(links.context_similarity),
        _mean(links.overlap[judged]),
        _mean(links.distant_overlap),
        _mean(links.voice_change[judged]),
        repeated / len(passage),
        _mean(links.overlap[judged] > 0.7),
    ]


def _ties(passage: Passage, links: Links, judged: np.ndarray) -> list[float]:
    return [
        _mean(values[judged])
        for values in (
            links.tied,
            links.shares_entity,
            links.repeats_entity,
            links.overlap > 0,
            passage.flag("connective"),
            passage.flag("points_back"),
        )
    ]


def _paragraphs(passage: Passage, links: Links, doubts: Floats, judged: np.ndarray) -> list[float]:
    opens = np.diff(passage.paragraphs, prepend=-1) != 0
    starts = np.flatnonzero(opens)
    across, within = opens & judged, ~opens & judged
    topics = np.add.reduceat(passage.topics, starts)
    topics /= np.linalg.norm(topics, axis=1, keepdims=True) + 1e-6
    neighbours = (topics[1:] * topics[:-1]).sum(1)
    next_but_one = (topics[2:] * topics[:-2]).sum(1)
    concluding = passage.flag("conclusion")[starts]
    return [
        _mean(across[judged]),
        _mean(doubts[across, DISORDER]),
        _mean(doubts[within, DISORDER]),
        _mean(links.similarity[across]),
        _mean(neighbours),
        _mean(neighbours) - _mean(next_but_one, _mean(neighbours)),
        concluding[-1],
        _mean(concluding[:-1]),
    ]
