"""Texts beside their simplifications: OneStopEnglish, Wikipedia sentences and SWiPE."""

import json
import zipfile
from collections import Counter
from dataclasses import dataclass
from pathlib import Path, PurePosixPath

from foveal.training.corpora.files import corpus_file, read_bytes
from foveal.training.corpora.publishers.pairs import read_kauchak, read_onestop_english
from foveal.training.corpora.splits import Overlap, Split, split_of, wording

ONESTOP_PAIRINGS = ("ADV-ELE", "ADV-INT", "ELE-INT")

_LEVELS = ("ele", "int", "adv")
_MISFILED = {"Royal Baby", "WNL Arctic Ramadan"}  # their elementary text is another article's


@dataclass(frozen=True)
class Pair:
    """A text and its simplified version."""

    corpus: str
    harder: str
    easier: str
    split: Split
    source: str = ""  # OneStopEnglish's pairing


@dataclass(frozen=True)
class Article:
    """A OneStopEnglish article at the elementary, intermediate and advanced levels."""

    title: str
    versions: tuple[str, ...]
    split: Split


def onestop_articles(data: Path) -> list[Article]:
    """The articles that have all three versions, split by title."""
    return [article for article in _all_articles(data) if article.title not in _MISFILED]


def _all_articles(data: Path) -> list[Article]:
    path = corpus_file(data, "text/onestopenglish/Texts-SeparatedByReadingLevel.zip")
    texts: dict[str, dict[str, str]] = {}
    with zipfile.ZipFile(path) as archive:
        for name in sorted(archive.namelist()):
            title, _, level = PurePosixPath(name).stem.rpartition("-")
            if level in _LEVELS:
                encoding = "cp1252" if name.endswith("WNL Ships noise-int.txt") else "utf-8-sig"
                texts.setdefault(title, {})[level] = archive.read(name).decode(encoding)
    return [
        Article(
            title,
            tuple(versions[level] for level in _LEVELS[title in _MISFILED :]),
            split_of(title, dev=0.12, test=0.25),
        )
        for title, versions in texts.items()
    ]


def onestop_pairs(data: Path, keep_duplicates: bool = False) -> list[Pair]:
    """Aligned sentences, each in the split of the article that it comes from."""
    articles = _all_articles(data)
    # The aligned files have lost their apostrophes along with all that is not ASCII.
    overlap = Overlap(" ".join(a.versions).encode("ascii", "ignore").decode() for a in articles)
    pairs = []
    for pairing in ONESTOP_PAIRINGS:
        path = corpus_file(data, f"text/onestopenglish/Sentence-Aligned/{pairing}.txt")
        for harder, easier in read_onestop_english(path):
            found = Counter(overlap.matches(harder) + overlap.matches(easier)).most_common(1)
            split = articles[found[0][0]].split if found else "train"
            pairs.append(Pair("onestopenglish", harder, easier, split, pairing))
    return pairs if keep_duplicates else _changed_and_distinct(pairs)


def wikipedia_pairs(data: Path, keep_duplicates: bool = False) -> list[Pair]:
    """Sentences of Wikipedia and Simple English Wikipedia (Coster and Kauchak)."""
    pairs = []
    for name in ("validation.{}.aligned.gz", "testing.{}.aligned"):
        normal, simple = (
            corpus_file(data, "text/wiki_kauchak/" + name.format(side))
            for side in ("normal", "simple")
        )
        pairs += [
            Pair("wiki_kauchak", harder, easier, split_of(wording(harder), 0.05, 0.1))
            for harder, easier in read_kauchak(normal, simple)
        ]
    return pairs if keep_duplicates else _changed_and_distinct(pairs)


def swipe(data: Path) -> list[Pair]:
    """Openings of Wikipedia articles and their Simple English versions, split by title."""
    return _changed_and_distinct(
        [
            Pair("swipe", page["r_content"], page["s_content"], split_of(page["r_page"]))
            for name in ("val", "test_id")
            for page in json.loads(
                read_bytes(corpus_file(data, f"text/swipe/swipe_{name}.json.gz"))
            )
        ]
    )


def _changed_and_distinct(pairs: list[Pair]) -> list[Pair]:
    by_wording = {(wording(p.harder), wording(p.easier), p.source): p for p in pairs}
    return [pair for (harder, easier, _), pair in by_wording.items() if harder != easier]
