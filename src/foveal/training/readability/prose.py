"""Passages for a teacher to label. None shares a sentence with a dev or test text."""

import re
from collections.abc import Iterable, Iterator
from pathlib import Path

import numpy as np

from foveal.text.language import why_unscored
from foveal.text.normalize import normalize
from foveal.text.segment import segment
from foveal.training.corpora.files import corpus_file
from foveal.training.corpora.graded import detokenize
from foveal.training.corpora.splits import Overlap
from foveal.training.readability.data import Corpora, texts_of

_PASSAGE_WORDS = (140, 220)  # like CLEAR's excerpts
_SHORTEST_WORDS = 70
_TELLING_WORDS = 8  # shorter sentences recur by chance

# The most passages to take from each source, so that no one kind of text prevails.
_FROM_CORPORA = {"onestop_articles": 700, "cambridge_exams": 450, "swipe": 800, "geco": 200}
_FROM_NLTK = {
    "gutenberg/austen-*.txt": 450,
    "gutenberg/b[ru]*.txt": 400,  # children's stories
    "gutenberg/carroll-*.txt": 160,
    "gutenberg/chesterton-*.txt": 550,
    "gutenberg/edgeworth-*.txt": 500,
    "gutenberg/melville-*.txt": 400,
    "gutenberg/milton-*.txt": 40,
    "gutenberg/whitman-*.txt": 60,
    "inaugural/*.txt": 250,
    "abc/science.txt": 900,
    "abc/rural.txt": 150,
    "brown/c[a-c][0-9]*": 300,  # news
    "brown/c[d-h][0-9]*": 1200,  # essays, lore and biography
    "brown/cj[0-9]*": 600,  # science
    "brown/c[k-r][0-9]*": 700,  # fiction
}


def unlabelled_passages(
    corpora: Corpora, nltk_data: Path | None, seed: int, every: bool = False
) -> list[str]:
    """Passages from the training splits, and from NLTK's corpora if their folder is given.

    `every` takes all that there are, for a teacher that is cheap to run.
    """
    sources = [
        ([text for item in corpora.split(name, "train") for text in texts_of(item)], most)
        for name, most in _FROM_CORPORA.items()
    ]
    if nltk_data:
        folder = corpus_file(nltk_data, "corpora")
        sources += [
            ([_read(path) for path in sorted(folder.glob(pattern))], most)
            for pattern, most in _FROM_NLTK.items()
        ]
    sieve = Sieve(corpora)
    random = np.random.default_rng(seed)
    chosen: list[str] = []
    for texts, most in sources:
        passages = [passage for text in texts for passage in _passages(text)]
        order = random.permutation(len(passages))[: None if every else most]
        chosen += sieve(passages[n] for n in order)
    return list(dict.fromkeys(chosen))


class Sieve:
    """Keeps the passages that are English, and share no sentence with a dev or test text."""

    def __init__(self, corpora: Corpora) -> None:
        self._guarded = Overlap(
            text
            for name in corpora.items
            for item in corpora.split(name, "dev", "test")
            for text in texts_of(item)
        )

    def __call__(self, passages: Iterable[list[str]]) -> Iterator[str]:
        for sentences in passages:
            telling = [s for s in sentences if s.count(" ") >= _TELLING_WORDS]
            text = " ".join(sentences)
            if not any(map(self._guarded.matches, telling)) and not why_unscored(segment(text)):
                yield text

    def written(self, texts: Iterable[str]) -> list[str]:
        """The first passage of each generated text, unless it repeats a sentence."""
        firsts = (next(_passages(text), []) for text in texts)
        return list(self(first for first in firsts if len(set(first)) == len(first) > 0))


def sentences_of(texts: Iterable[str]) -> list[str]:
    """The distinct sentences of `texts`."""
    return list({t[span.start : span.end]: None for t in texts for span in segment(t).sentences})


def _read(path: Path) -> str:
    text = path.read_text(encoding="utf-8", errors="ignore")
    if path.parent.name == "brown":  # word/tag, with some marks doubled
        words = re.sub(r"/[^\s/]+(?!\S)", "", text)
        return detokenize(re.sub(r"([;?!]) \1", r"\1", words))
    return text.replace("_", "")


def _passages(text: str) -> Iterator[list[str]]:
    """Runs of whole sentences. Headings are left out, as they would run into what follows."""
    passage: list[str] = []
    words = 0
    for span in segment(text).sentences:
        sentence = normalize(text[span.start : span.end])
        if sentence[-1].isalnum():
            continue
        passage.append(sentence)
        words += span.stop_word - span.first_word
        if words >= _PASSAGE_WORDS[0]:
            if words <= _PASSAGE_WORDS[1]:
                yield passage
            passage, words = [], 0
    if words >= _SHORTEST_WORDS:
        yield passage
