"""Features of the gaze that the readability model predicts for a sentence."""

from collections.abc import Iterable, Sequence
from itertools import chain

import numpy as np

from foveal.quality.passage import Floats
from foveal.readability.features import first_indices
from foveal.readability.results import Word
from foveal.readability.scorer import Scorer

RATING_MODEL = "fast"  # whose gaze the ratings use: "default" would take as long as all the rest
PREDICTED_FEATURES = (
    "predicted_total",
    "predicted_go_past",
    "predicted_rereading",
    "predicted_skipping",
    "predicted_learner_cost",
    "predicted_learner_rereading",
    "predicted_unevenness",
    "predicted_wrap_up",
)
# The shipped ratings use these three. The rest are ratios of times, which differ too much from one
# training of the readability model to the next.
STABLE_COLUMNS = [
    PREDICTED_FEATURES.index(f"predicted_{name}") for name in ("total", "skipping", "unevenness")
]

# Features are differences from this passage's, so that they keep their meaning when the
# readability model is trained or calibrated anew.
_REFERENCE = (
    "The village stands where two rivers meet. For centuries its people lived by fishing, but the "
    "arrival of the railway brought visitors, and with them a different kind of prosperity. Today "
    "most residents work in hotels or commute to the city. Although some regret the change, few "
    "would want to return to the uncertain harvests that their grandparents endured. Every spring "
    "they still launch the old boats, and the children race them to the bridge."
)


class GazePredictor:
    """Gives `PREDICTED_FEATURES`, from a shipped readability model."""

    def __init__(self, model: str, threads: int | None = None) -> None:
        self._scorer = Scorer(model, threads)
        self._reference = _measure(self._sentences(_REFERENCE)).mean(0)

    def __call__(self, sentences: Iterable[str]) -> Floats:
        """A row for each sentence. One that cannot be scored, such as a foreign one, gets zeros."""
        words = [document.words for document in self._scorer.score_many(sentences)]
        rows = np.zeros((len(words), len(PREDICTED_FEATURES)), np.float32)
        if scored := [row for row, own in enumerate(words) if own]:
            rows[scored] = _measure([words[row] for row in scored]) - self._reference
        return rows

    def of_text(self, text: str) -> dict[str, float]:
        """The features of a text: the mean of its sentences', by their lengths."""
        means = self._reference
        if sentences := self._sentences(text):
            means = np.average(_measure(sentences), 0, list(map(len, sentences)))
        return dict(zip(PREDICTED_FEATURES, (means - self._reference).tolist(), strict=True))

    def _sentences(self, text: str) -> list[list[Word]]:
        return [sentence.words for sentence in self._scorer.score(text).sentences]


def _measure(sentences: Sequence[Sequence[Word]]) -> np.ndarray:
    words = np.array([len(sentence) for sentence in sentences])
    starts = first_indices(words)
    values = chain.from_iterable(word.native + word.learner for word in chain(*sentences))
    gaze = np.fromiter(values, float).reshape(words.sum(), 2, -1)
    first_pass, go_past, total = np.log1p(gaze[:, 0, :3]).T
    learner_first_pass, _, learner_total = np.log1p(gaze[:, 1, :3]).T

    def mean(values: np.ndarray) -> np.ndarray:
        return np.add.reduceat(values, starts) / words

    return np.column_stack(
        [
            mean(total),
            mean(go_past - first_pass),
            mean(total - first_pass),
            mean(gaze[:, 0, 3]),
            mean(learner_total - total),
            mean(learner_total - learner_first_pass),
            mean(np.abs(total - mean(total).repeat(words))),
            (go_past - first_pass)[starts + words - 1],
        ]
    )
