"""What the parser says of a sentence. Every measure is in bits, and finite."""

from dataclasses import dataclass
from typing import Any, NamedTuple

from foveal.parsing.trees import Tree


class Token(NamedTuple):
    """A token, or a word with its clitics and punctuation. No measure depends on later words.

    Attributes:
        text, start, end: where it is in the sentence: `sentence[start:end] == text`.
        tag: its part of speech in the best tree, which is chosen once the sentence is read.
            A word has the tags of its own tokens, joined by "+": "VBD+RB" for "didn't".
        prefix_log_probability: log2 of the probability that a sentence starts this way.
        surprisal: the fall in that value here; the sum of the next two.
        syntactic_surprisal: the part that is spent on structure, up to and including the tag.
        lexical_surprisal: the part that is spent on the word, given the structure and tag.
        ambiguity: the entropy over the analyses of the sentence so far.
        beam_lost: true if the measures rest on no likely analysis (see docs/parser.md).

    A word's surprisals are sums over its tokens. Its prefix probability and ambiguity are those
    of its last token.
    """

    text: str
    start: int
    end: int
    tag: str
    prefix_log_probability: float
    surprisal: float
    syntactic_surprisal: float
    lexical_surprisal: float
    ambiguity: float
    beam_lost: bool


@dataclass(frozen=True)
class Parse:
    """A parsed sentence.

    `end_surprisal` is the cost of the sentence ending where it does. `beam_lost` is true if the
    beam was lost at any token or at the end, so that the tree is less to be trusted.
    """

    text: str
    tree: Tree
    tokens: tuple[Token, ...]
    words: tuple[Token, ...]
    end_surprisal: float
    beam_lost: bool

    @property
    def surprisal(self) -> float:
        """The sum over the tokens, and so over the words. The end is not included."""
        return -self.tokens[-1].prefix_log_probability if self.tokens else 0.0

    def to_dict(self) -> dict[str, Any]:
        """The parse as plain values, with the tree in brackets."""
        return {
            "text": self.text,
            "tree": str(self.tree),
            "surprisal": self.surprisal,
            "end_surprisal": self.end_surprisal,
            "beam_lost": self.beam_lost,
            "tokens": [token._asdict() for token in self.tokens],
            "words": [word._asdict() for word in self.words],
        }
