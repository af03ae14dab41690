"""The panels around a text, as HTML. The report and the editor show the same ones.

A panel holds what all six target levels need, and CSS shows the chosen one. It refers to a sentence
by its number, from 1, as in `href="#sentence-3"`.
"""

from bisect import bisect_right
from collections import Counter
from functools import lru_cache
from itertools import chain, groupby, pairwise
from typing import NamedTuple

from markupsafe import Markup

from foveal.quality.results import Rating
from foveal.readability.heatmap import heat_text_html
from foveal.readability.results import Document, Sentence
from foveal.readability.scales import CEFR_LEVELS, cefr_level
from foveal.readability.vocabulary import families
from foveal.web.templating import render, targets_below

MAX_BARS = 60


class Bar(NamedTuple):
    """A run of sentences in the chart of difficulty. `left` and `width` are shares of the words."""

    first: int
    last: int
    left: float
    width: float
    cefr_value: float
    cefr: str


class SentenceNumbers:
    """Gives the number of the sentence at an offset."""

    def __init__(self, document: Document) -> None:
        self._starts = [sentence.start for sentence in document.sentences]

    def __call__(self, offset: int) -> int:
        return bisect_right(self._starts, offset)


def readability(document: Document) -> dict[str, Markup]:
    """The panels made from a text's scores, by the id of the element that holds each."""
    number_at = SentenceNumbers(document)
    sentences = document.sentences
    listed = min(max(len(sentences) // 10, 5), 20)
    return {
        "summary": render("panels/summary.html", document=document, bars=bars(sentences)),
        "hard": render(
            "panels/hard.html",
            document=document,
            hardest=document.hardest_sentences(listed),
            above={level: sum(s.cefr > level for s in sentences) for level in CEFR_LEVELS},
            number_at=number_at,
        ),
        "words": _words(document),
    }


def brief(document: Document) -> Markup:
    """The level in one line."""
    return render("panels/brief.html", document=document)


def quality(rating: Rating, document: Document) -> Markup:
    """The three ratings and the weak links."""
    number_at = SentenceNumbers(document)
    return render("panels/quality.html", rating=rating, text=document.text, number_at=number_at)


def marked_text(document: Document, anchor: str = "sentence") -> Markup:
    """The heat map, with hard sentences underlined and an id such as "sentence-3" on each."""
    if document.unscored:
        return Markup('<div class="unscored">{}</div>').format(document.text)
    number_at = SentenceNumbers(document)

    def attributes(sentence: Sentence) -> str:
        number, hard_for = number_at(sentence.start), targets_below(sentence.cefr)
        return f'id="{anchor}-{number}" data-hard-for="{hard_for}" title="{sentence.cefr} sentence"'

    return Markup(heat_text_html(document.text, document.sentences, attributes))


def bars(sentences: list[Sentence]) -> list[Bar]:
    """A bar for each sentence or, in a long text, for each run of them, averaged over its words."""
    lengths = [len(sentence.word_texts) for sentence in sentences]
    count, total = min(len(sentences), MAX_BARS), sum(lengths)
    result = []
    left = 0.0
    for start, stop in pairwise(len(sentences) * i // max(count, 1) for i in range(count + 1)):
        length = sum(lengths[start:stop])
        value = sum(sentences[i].cefr_value * lengths[i] for i in range(start, stop)) / length
        value = round(value, 2)
        result.append(Bar(start + 1, stop, left, length / total, value, cefr_level(value)))
        left += length / total
    return result


def _words(document: Document) -> Markup:
    words = [sentence.word_texts for sentence in document.sentences]
    counts = Counter(chain.from_iterable(words))
    first_in = {word: n for n in range(len(words), 0, -1) for word in words[n - 1]}
    listed = families(document.sentences)
    groups = {
        level: [
            _chip(
                base,
                sum(map(counts.__getitem__, forms)),
                min(map(first_in.__getitem__, forms)),
                "|".join(forms),
            )
            for base, _, forms in group
        ]
        for level, group in groupby(listed, lambda family: family.cefr)
    }
    above = {t: sum(len(groups[level]) for level in groups if level > t) for t in CEFR_LEVELS}
    return render("panels/words.html", document=document, groups=groups, above=above)


@lru_cache(20_000)
def _chip(word: str, count: int, number: int, forms: str) -> Markup:
    return render("panels/word.html", word=word, count=count, number=number, forms=forms)
