"""Passages for a teacher to label. None shares a sentence with a dev or test text."""

import re
from collections.abc import Iterator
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

_FROM_CORPORA = ("onestop_articles", "cambridge_exams", "swipe", "geco")
_FROM_NLTK = (
    "gutenberg/austen-*.txt",
    "gutenberg/b[ru]*.txt",  # children's stories
    "gutenberg/carroll-*.txt",
    "gutenberg/chesterton-*.txt",
    "gutenberg/edgeworth-*.txt",
    "gutenberg/melville-*.txt",
    "gutenberg/milton-*.txt",
    "gutenberg/whitman-*.txt",
    "inaugural/*.txt",
    "abc/*.txt",
    "brown/c[a-r][0-9]*",
)


def unlabelled_passages(corpora: Corpora, nltk_data: Path | None, seed: int) -> list[str]:
    """Passages in random order, from the training splits and, if given, NLTK's data folder."""
    items = [item for name in _FROM_CORPORA for item in corpora.split(name, "train")]
    texts = [text for item in items for text in texts_of(item)]
    if nltk_data:
        folder = corpus_file(nltk_data, "corpora")
        texts += [_read(path) for pattern in _FROM_NLTK for path in sorted(folder.glob(pattern))]
    guarded = Overlap(
        text
        for name in corpora.items
        for item in corpora.split(name, "dev", "test")
        for text in texts_of(item)
    )
    passages = [passage for text in texts for passage in _passages(text)]
    chosen = []
    for n in np.random.default_rng(seed).permutation(len(passages)):
        telling = [s for s in passages[n] if s.count(" ") >= _TELLING_WORDS]
        text = " ".join(passages[n])
        if not any(map(guarded.matches, telling)) and not why_unscored(segment(text)):
            chosen.append(text)
    return list(dict.fromkeys(chosen))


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
