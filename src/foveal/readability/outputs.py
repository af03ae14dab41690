"""What the networks' output channels mean. Training and scoring share this code."""

from typing import Any

# Per token. A window's two levels are means over its tokens, and a text's are means over its
# words. A word's gaze is read at its first token.
DIFFICULTY, CEFR = 0, 1
LEVELS = slice(0, 2)
NATIVE, LEARNER = slice(2, 6), slice(6, 10)
CHANNELS = 10

GAZE_MEASURES = ("first_pass_ms", "go_past_ms", "total_ms", "skip_probability")
TOTAL = GAZE_MEASURES.index("total_ms")
RAW_TOTALS = slice(NATIVE.start, LEARNER.stop, 4)  # the channels that total times come from

_RAW_LIMIT = 8.0


def _odds(raw: Any, xp: Any) -> Any:
    return xp.exp(raw.clip(-_RAW_LIMIT, _RAW_LIMIT))


def total_ms(raw: Any, xp: Any) -> Any:
    """Total time from the first of a group's four raw channels. `xp` is `numpy` or `torch`."""
    return 200 * xp.log1p(_odds(raw, xp)) / 0.6931


def gaze_measures(raw: Any, xp: Any) -> Any:
    """`GAZE_MEASURES` from four raw channels, as [..., 4].

    By construction all are positive, and first pass exceeds neither total nor go-past time.
    """
    odds, total = _odds(raw, xp), total_ms(raw[..., 0], xp)
    first_pass = total / (1 + odds[..., 1] / 3)
    go_past = first_pass * (1 + xp.log1p(odds[..., 2]) / 1.5)
    return xp.stack([first_pass, go_past, total, odds[..., 3] / (3 + odds[..., 3])], -1)
