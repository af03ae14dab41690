"""Parsing a whole text, sentence by sentence."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from foveal.parsing.parser import Parser
from foveal.parsing.results import Parse
from foveal.text.segment import segment

_LINE = re.compile(r"\S(?:[^\r\n]*\S)?")


class Located(NamedTuple):
    """A parse, with its sentence's number (from 1) and where that sentence starts in the text."""

    number: int
    start: int
    parse: Parse


def parse_text(
    text: str, parser: Parser, *, lines: bool = False, tokenized: bool = False
) -> Iterator[Located]:
    """Parse each sentence of `text`.

    With `lines`, each line that is not blank is one sentence. With `tokenized` it is too, and its
    tokens are what lies between spaces.
    """
    if lines or tokenized:
        spans = [line.span() for line in _LINE.finditer(text)]
    else:
        spans = [(sentence.start, sentence.end) for sentence in segment(text).sentences]
    for number, (start, end) in enumerate(spans, 1):
        yield Located(number, start, parser.parse(text[start:end], tokenized=tokenized))
