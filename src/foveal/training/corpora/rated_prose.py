"""Published prose of many levels and genres, which stands for well-formed text."""

from pathlib import Path
from typing import NamedTuple

from foveal.training.corpora import graded, pairs
from foveal.training.corpora.files import corpus_file, read_columns
from foveal.training.corpora.splits import Overlap, Split, distinct, split_of, wording

_SEEN_DOMAINS = ("Wikipedia", "Books", "Speech", "Guides", "Legal")
# Kept out of training altogether, to show how the model does on genres that it has not met.
_UNSEEN_DOMAINS = ("Textbooks", "Research and Innovation", "Policies", "Letters")
_FEWEST_WORDS = 50


class Prose(NamedTuple):
    """A published text."""

    corpus: str
    text: str
    split: Split


def load_prose(data: Path) -> list[Prose]:
    """CLEAR, the Cambridge exams, OneStopEnglish, SWiPE and ReadMe++, in their own splits."""
    texts = [
        Prose(row.corpus, row.text, row.split)
        for row in graded.clear(data) + graded.cambridge_exams(data)
    ]
    for article in pairs.onestop_articles(data):
        texts += [Prose("onestopenglish", text, article.split) for text in article.versions]
    for pair in pairs.swipe(data):
        texts += [Prose("swipe", text, pair.split) for text in (pair.harder, pair.easier)]
    texts += _readme_paragraphs(data)
    texts = [prose for prose in texts if len(prose.text.split()) >= _FEWEST_WORDS]
    held_out = Overlap(prose.text for prose in texts if prose.split != "train")
    return [prose for prose in texts if prose.split != "train" or not held_out.matches(prose.text)]


def _readme_paragraphs(data: Path) -> list[Prose]:
    rows = [
        row
        for name in ("train", "val", "test")
        for row in read_columns(
            corpus_file(data, f"text/readme_pp/readme_en_{name}.xlsx"),
            {"Paragraph": str, "Domain": str},
        ).rows()
        if row[1] in _SEEN_DOMAINS + _UNSEEN_DOMAINS
    ]
    return [
        Prose("unseen genres", text, split_of(wording(text), dev=0.4, test=0.6))
        if domain in _UNSEEN_DOMAINS
        else Prose("readme_pp", text, split_of(wording(text)))
        for text, domain in (rows[at] for at in distinct([text for text, _ in rows]))
    ]
