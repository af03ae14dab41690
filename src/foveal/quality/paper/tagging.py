"""A text as tagged sentences, by foveal's own parser."""

from typing import NamedTuple

from foveal.parsing import parse_many
from foveal.quality.words import WordTable
from foveal.text.normalize import normalize
from foveal.text.segment import Segments


class Token(NamedTuple):
    """A word in lower case, with its Penn tag."""

    text: str
    tag: str
    lemma: str


class TaggedSentence(NamedTuple):
    """A normalised sentence. `tokens` leaves out punctuation."""

    text: str
    paragraph: int
    tokens: list[Token]


def tag(segments: Segments, words: WordTable) -> list[TaggedSentence]:
    """Tag each sentence."""

    def token(text: str, tag: str) -> Token:
        entry = None if tag == "NNP" else words.get(text)
        return Token(text, tag, entry.lemma if entry else text)

    texts = [normalize(segments.text[span.start : span.end]) for span in segments.sentences]
    return [
        TaggedSentence(
            text,
            span.paragraph,
            [token(t.text.lower(), t.tag) for t in parse.tokens if any(map(str.isalnum, t.text))],
        )
        for text, span, parse in zip(texts, segments.sentences, parse_many(texts), strict=True)
    ]
