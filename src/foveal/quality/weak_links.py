"""Picks the links that a reader is likeliest to trip on, and says why."""

from collections.abc import Sequence

import numpy as np

from foveal.quality import results
from foveal.quality.heads import Judgement
from foveal.quality.links import SAME_TOPIC
from foveal.quality.outline import Unit
from foveal.quality.passage import Passage
from foveal.quality.results import WeakLink

MOST_LISTED = 5

_WEAK = 0.33
_WEAK_IF_UNTIED = 0.45


def weak_links(
    text: str, units: Sequence[Unit], passage: Passage, judgement: Judgement
) -> tuple[WeakLink, ...]:
    """The weakest links of `text`, weakest first. A link across a heading is never one."""
    links = judgement.links
    strengths = 1 - judgement.broken
    weak = (strengths < np.where(links.tied, _WEAK, _WEAK_IF_UNTIED)) & ~passage.after_heading
    weak[0] = False

    def link(at: int) -> WeakLink:
        faults = {
            results.NO_SHARED_ENTITY: not links.shares_entity[at],
            results.CHANGE_OF_TOPIC: links.similarity[at] < SAME_TOPIC,
        }
        faults[results.OUT_OF_ORDER] = not any(faults.values())
        faults[results.NO_CONNECTIVE] = not passage.flag("connective")[at]
        before, unit = units[at - 1], units[at]
        return WeakLink(
            text[unit.start : unit.end],
            unit.start,
            unit.end,
            before.start,
            before.end,
            round(float(strengths[at]), 3),
            tuple(reason for reason, found in faults.items() if found),
        )

    weakest = sorted(np.flatnonzero(weak).tolist(), key=lambda at: strengths[at])
    return tuple(map(link, weakest[:MOST_LISTED]))
