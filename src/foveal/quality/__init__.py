"""Organization, coherence and cohesion: from text, from predicted gaze and from a reader's gaze."""

from foveal.quality.rater import Rater, rate, rate_many
from foveal.quality.results import Rating, WeakLink

__all__ = ["Rater", "Rating", "WeakLink", "rate", "rate_many"]
