"""What `foveal.rate` returns."""

from dataclasses import asdict, dataclass, field
from typing import Any

from foveal.quality.rubric import quality_of

NO_SHARED_ENTITY = "no shared entity"
CHANGE_OF_TOPIC = "change of topic"
NO_CONNECTIVE = "no connective"
OUT_OF_ORDER = "out of order"


@dataclass(frozen=True)
class WeakLink:
    """A sentence that does not follow well from the one before it.

    Offsets index the rated text. `strength` runs from 0 to 1: the estimated chance that the two
    sentences were written to stand together.
    """

    text: str
    start: int
    end: int
    previous_start: int
    previous_end: int
    strength: float
    reasons: tuple[str, ...]


@dataclass(frozen=True)
class Rating:
    """Ratings from 1 (bad) to 4 (very good), and the weakest links, weakest first.

    If `unscored` gives a reason ("no prose", "not English"), every rating is None. Otherwise
    `unrated` gives the reason for each rating that is None, by the property's name.
    """

    organization: float | None = None
    coherence: float | None = None
    cohesion: float | None = None
    weak_links: tuple[WeakLink, ...] = ()
    unscored: str | None = None
    unrated: dict[str, str] = field(default_factory=dict)

    @property
    def quality(self) -> float | None:
        """The sum of the three ratings minus 2, from 1 to 10; None if one is missing."""
        if self.organization is None or self.coherence is None or self.cohesion is None:
            return None
        return quality_of(self.organization, self.coherence, self.cohesion)

    def to_dict(self) -> dict[str, Any]:
        """Plain data, as `foveal rate --format json` prints it."""
        return {
            "organization": self.organization,
            "coherence": self.coherence,
            "cohesion": self.cohesion,
            "quality": self.quality,
            "unscored": self.unscored,
            "unrated": dict(self.unrated),
            "weak_links": [
                asdict(link) | {"reasons": list(link.reasons)} for link in self.weak_links
            ],
        }
