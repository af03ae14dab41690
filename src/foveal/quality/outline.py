"""The running prose of a text: its sentences, without the headings and labels between them."""

import re
from collections import Counter
from typing import NamedTuple

from foveal.quality.cues import is_finished
from foveal.text.normalize import normalize
from foveal.text.segment import Segments

_LONGEST_HEADING = 12

_CITATION = re.compile(r" ?\[\d{1,3}(?:[,;—-] ?\d{1,3}){0,20}\]")
_LABELS = re.compile(
    r"(?:(?:[-*+•◦▪‣]|\(?(?:\d{1,3}|[a-z]|[ivx]{2,4})[.)]|\(?[A-Z]\)"  # of a list's items
    r"|[\[(]?\d\d?:\d\d(?::\d\d)?[\])]?"  # a time stamp
    r"|[A-Z][\w.'-]{0,20}(?: [A-Z\d][\w.'-]{0,20}){0,2}:) ){0,3}"  # a speaker
)
_LOWER_I = re.compile(r"\bi\b")


class Unit(NamedTuple):
    """A sentence of running prose. `text` is tidied; the offsets are the original's."""

    text: str
    start: int
    end: int
    words: int
    paragraph: int
    after_heading: bool


def _prose(sentence: str) -> str:
    """A sentence normalised, without labels and citation marks, and not all in capitals.

    A label that recurs would pass for a shared entity.
    """
    text = _CITATION.sub("", normalize(sentence)).lstrip()
    labels = _LABELS.match(text)
    text = text[labels.end() if labels else 0 :]
    if text.isupper():
        first = next(at for at, character in enumerate(text) if character.isupper())
        text = _LOWER_I.sub("I", text[:first] + text[first:].capitalize())
    return text


def outline(segments: Segments) -> list[Unit]:
    """The sentences to judge.

    A heading, greeting or short list item is a paragraph of a few words with no closing
    punctuation. A text that is nothing else is taken as it stands.
    """
    spans = [(s, _prose(segments.text[s.start : s.end])) for s in segments.sentences]
    spans = [(span, text) for span, text in spans if any(map(str.isalnum, text))]
    sizes = Counter(span.paragraph for span, _ in spans)
    units: list[Unit] = []
    headings: list[Unit] = []
    after_heading = False
    for span, text in spans:
        words = span.stop_word - span.first_word
        heading = words <= _LONGEST_HEADING and sizes[span.paragraph] == 1 and not is_finished(text)
        unit = Unit(
            text, span.start, span.end, words, span.paragraph, after_heading and not heading
        )
        (headings if heading else units).append(unit)
        after_heading = heading
    return units or headings
