"""The running prose of a text: its sentences, without the headings and labels between them."""

from collections import Counter
from typing import NamedTuple

from foveal.quality.cues import is_finished
from foveal.text.normalize import normalize
from foveal.text.segment import Segments

_LONGEST_HEADING = 12


class Unit(NamedTuple):
    """A sentence of running prose. `text` is normalised; the offsets are the original's."""

    text: str
    start: int
    end: int
    words: int
    paragraph: int
    after_heading: bool


def outline(segments: Segments) -> list[Unit]:
    """The sentences to judge.

    A heading, greeting or short list item is a paragraph of a few words with no closing
    punctuation. A text that is nothing else is taken as it stands.
    """
    sizes = Counter(span.paragraph for span in segments.sentences)
    units: list[Unit] = []
    headings: list[Unit] = []
    after_heading = False
    for span in segments.sentences:
        text = normalize(segments.text[span.start : span.end])
        words = span.stop_word - span.first_word
        heading = words <= _LONGEST_HEADING and sizes[span.paragraph] == 1 and not is_finished(text)
        unit = Unit(
            text, span.start, span.end, words, span.paragraph, after_heading and not heading
        )
        (headings if heading else units).append(unit)
        after_heading = heading
    return units or headings
