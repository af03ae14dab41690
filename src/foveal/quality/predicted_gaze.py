"""Features of the gaze that the readability model predicts for a sentence."""

from collections.abc import Sequence

import numpy as np

from foveal.quality.passage import Floats
from foveal.readability.features import Wording, first_indices, wordings
from foveal.readability.predictor import Predictor
from foveal.readability.scorer import model_folder
from foveal.text.segment import segment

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
    """Gives `PREDICTED_FEATURES`, from the default readability model."""

    def __init__(self, threads: int | None = None) -> None:
        self._predictor = Predictor(model_folder("default"), threads)
        self._reference = self._measure(wordings(segment(_REFERENCE))).mean(0)

    def __call__(self, sentences: Sequence[Wording]) -> Floats:
        """A row for each of one or more sentences."""
        return (self._measure(sentences) - self._reference).astype(np.float32)

    def of_text(self, text: str) -> dict[str, float]:
        """The features of a text that has words: the mean of its sentences', by their lengths."""
        sentences = wordings(segment(text))
        means = np.average(self(sentences), 0, [len(sentence.words) for sentence in sentences])
        return dict(zip(PREDICTED_FEATURES, means.tolist(), strict=True))

    def _measure(self, sentences: Sequence[Wording]) -> np.ndarray:
        gaze = np.concatenate([p.gaze for p in self._predictor(sentences)]).astype(float)
        words = np.array([len(sentence.words) for sentence in sentences])
        starts = first_indices(words)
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
