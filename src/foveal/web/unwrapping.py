"""Joins hard-wrapped lines, which would look ragged in an editor of another width."""

import re
from bisect import bisect_left

from foveal.text.segment import Segments, segment

# Shorter lines, as in verse or an address, were broken on purpose. A hyphen may split a word.
_WRAP = re.compile(r"(?<=[^\r\n]{50})(?<![-\u00ad\s])[ \t]*+(?:\r\n?|\n)[ \t]*+(?=\S)")


def unwrap(text: str) -> str:
    """`text` with a space for each wrap inside a paragraph, if that leaves its scores the same."""
    segments = segment(text)
    ends = [sentence.end for sentence in segments.sentences]

    def joined(wrap: re.Match[str]) -> str:
        before, after = (bisect_left(ends, offset) for offset in (wrap.start(), wrap.end() + 1))
        paragraphs = {sentence.paragraph for sentence in segments.sentences[before : after + 1]}
        return " " if len(paragraphs) == 1 else wrap.group()

    result = _WRAP.sub(joined, text)
    return result if _structure(segment(result)) == _structure(segments) else text


def _structure(segments: Segments) -> list[tuple[int, int]]:
    return [(sentence.paragraph, sentence.stop_word) for sentence in segments.sentences]
