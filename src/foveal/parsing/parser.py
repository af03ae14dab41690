"""Runs the search on raw text or given tokens, and turns its output into a `Parse`."""

import logging
import math
from collections.abc import Iterable, Iterator
from functools import lru_cache
from itertools import pairwise
from os import PathLike

import numpy as np
from numba.core import event

from foveal.errors import InputError
from foveal.manifest import find_model, load_once
from foveal.parsing.grammar import Grammar, load_grammar
from foveal.parsing.lexicon import MAX_READINGS
from foveal.parsing.results import Parse, Token
from foveal.parsing.search import AMBIGUITY, GUESS, LEXICAL, LOST, SYNTACTIC, search
from foveal.parsing.tokens import Tokenized, sentence_case, spelling, split_at_spaces, tokenize
from foveal.parsing.transitions import build, find_nesting
from foveal.parsing.trees import ROOT, Tree

DEFAULT_BEAM = 200
MAX_BEAM = 5000
# A longer run of tokens is no sentence. The parser starts afresh, which bounds its memory.
RESTART_TOKENS = 400
MAX_TOKENS = 100_000
_END_READINGS = np.zeros((MAX_READINGS, 4))
_END_READINGS[0, GUESS] = 1

Model = str | PathLike[str]


class Parser:
    """A grammar with a search setting. One parser may be used from several threads.

    Args:
        model: "default", or a folder written by `foveal train parser`.
        beam: the most analyses that are grown for one token. A wider beam also looks further
            below the best analysis; it is slower and closer to the model's exact values.
    """

    def __init__(self, model: Model | Grammar = "default", beam: int = DEFAULT_BEAM) -> None:
        if not 1 <= beam <= MAX_BEAM:
            raise InputError(f"the beam must be from 1 to {MAX_BEAM}, not {beam}")
        if not isinstance(model, Grammar):
            model = load_grammar(find_model(model, default="parser"))
        self.grammar = model
        self._steps = int(beam)
        self._threshold = 1.0 + 0.85 * math.log(beam)
        self._look_up = lru_cache(maxsize=1 << 15)(model.lexicon.look_up)
        self._no_token = np.zeros(len(model.lexicon.vector_scales), np.float32)
        if not search.signatures:
            with event.install_listener("numba:compile", _CompileNotice()):
                self._search(["a"])

    def parse(self, sentence: str, *, tokenized: bool = False) -> Parse:
        """Parse one sentence. If it is `tokenized`, its tokens and words are split at spaces."""
        return self._parse(sentence, split_at_spaces(sentence) if tokenized else tokenize(sentence))

    def parse_many(self, sentences: Iterable[str], *, tokenized: bool = False) -> Iterator[Parse]:
        """Parse each sentence when it is asked for, in order."""
        if isinstance(sentences, str):
            raise TypeError("expected several sentences, not one str; use parse")
        return (self.parse(sentence, tokenized=tokenized) for sentence in sentences)

    def _search(self, texts: list[str]) -> tuple[np.ndarray, np.ndarray]:
        spellings = list(sentence_case([spelling(text) for text in texts]))
        vectors, readings = zip(*map(self._look_up, spellings), strict=True)
        grammar = self.grammar
        return search(
            grammar.network,
            grammar.system,
            grammar.look_ahead,
            np.array([self._no_token, *vectors]),
            np.array([*readings, _END_READINGS]),
            find_nesting(spellings),
            self._threshold,
            self._steps,
        )

    def _parse(self, text: str, tokenized: Tokenized) -> Parse:
        if len(tokenized.tokens) > MAX_TOKENS:
            raise InputError(
                f"a sentence has {len(tokenized.tokens):,} tokens and the limit is {MAX_TOKENS:,}; "
                "split it, or parse each line as a sentence"
            )
        names, tag_count = self.grammar.names, self.grammar.system.tags
        trees = []
        tokens: list[Token] = []
        prefix = end_surprisal = 0.0
        lost = False
        for first in range(0, len(tokenized.tokens), RESTART_TOKENS):
            spans = tokenized.tokens[first : first + RESTART_TOKENS]
            texts = [text[start:end] for start, end in spans]
            measures, derivation = self._search(texts)
            if first:
                measures[0, LOST] = True
            lost = lost or bool(measures[:, LOST].any())
            actions = derivation.tolist()
            # A word that was broken at the end of a line is still one leaf.
            leaves = ["".join(token.split()) for token in texts]
            trees.append(build(actions, leaves, names, tag_count))
            tags = [names[action] for action in actions if 0 < action <= tag_count]
            *rows, last = (measures / math.log(2)).tolist()
            end_surprisal = last[SYNTACTIC]
            for token, (start, end), tag, row in zip(texts, spans, tags, rows, strict=True):
                surprisal = row[SYNTACTIC] + row[LEXICAL]
                prefix -= surprisal
                values = (prefix, surprisal, row[SYNTACTIC], row[LEXICAL], row[AMBIGUITY])
                tokens.append(Token(token, start, end, tag, *values, row[LOST] > 0))
        bounds = pairwise([*tokenized.first_tokens, len(tokens)])
        words = [
            _word(text, span, tokens[first:stop])
            for span, (first, stop) in zip(tokenized.words, bounds, strict=True)
        ]
        tree = Tree(ROOT, tuple(trees))
        return Parse(text, tree, tuple(tokens), tuple(words), end_surprisal, lost)


def _word(text: str, span: tuple[int, int], tokens: list[Token]) -> Token:
    start, end = span
    last = tokens[-1]
    if len(tokens) == 1 and last.start == start and last.end == end:
        return last
    syntactic = sum(token.syntactic_surprisal for token in tokens)
    lexical = sum(token.lexical_surprisal for token in tokens)
    return Token(
        text[start:end],
        start,
        end,
        "+".join(token.tag for token in tokens if token.start < end and token.end > start),
        last.prefix_log_probability,
        syntactic + lexical,
        syntactic,
        lexical,
        last.ambiguity,
        any(token.beam_lost for token in tokens),
    )


class _CompileNotice(event.Listener):
    """Explains the wait. Numba sends this event only when its cache does not have the code."""

    said = False

    def on_start(self, _: event.Event) -> None:
        if not self.said:
            self.said = True
            logging.getLogger("foveal").warning(
                "foveal: compiling the parser for this machine; if every run says this, set "
                "NUMBA_CACHE_DIR to a folder that you can write to"
            )

    def on_end(self, _: event.Event) -> None:
        pass


def load_parser(model: Model = "default") -> Parser:
    """The parser of a model, loaded once, and again if its folder is trained anew."""
    return load_once(Parser, find_model(model, default="parser"))


def parse(sentence: str, model: Model = "default") -> Parse:
    """Parse raw text as one sentence."""
    return load_parser(model).parse(sentence)


def parse_many(sentences: Iterable[str], model: Model = "default") -> Iterator[Parse]:
    """Parse each sentence when it is asked for, in order."""
    return load_parser(model).parse_many(sentences)
