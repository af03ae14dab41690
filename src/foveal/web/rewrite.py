"""The self-contained report of two versions of a text: what the rewrite changed."""

from collections.abc import Sequence
from difflib import SequenceMatcher
from typing import NamedTuple

from foveal.quality.results import Rating
from foveal.readability.comparison import Change, Comparison
from foveal.readability.results import Document
from foveal.readability.scales import CEFR_LEVELS
from foveal.readability.vocabulary import Entry, word_list
from foveal.text.normalize import normalize
from foveal.web import panels
from foveal.web.templating import render

# Longer sides share no sentence, so they are different passages; and matching is quadratic.
_MAX_MATCHED_WORDS = 400


class Run(NamedTuple):
    """Words that were all kept, or all changed."""

    text: str
    changed: bool


def rewrite_html(
    comparison: Comparison,
    ratings: Sequence[Rating],
    names: Sequence[str],
    target: str,
    reader: str,
) -> str:
    """The report of two scored texts, the original first."""
    documents = comparison.first, comparison.second
    before, after = (word_list(document, CEFR_LEVELS[0]) for document in documents)
    return render(
        "rewrite.html",
        title=" → ".join(names),
        target=target,
        reader=reader,
        names=names,
        documents=documents,
        ratings=ratings,
        first_is_harder=comparison.first_is_harder,
        bars=[panels.bars(document.sentences) for document in documents],
        changes=[(change, runs(change)) for change in comparison.changes],
        dropped=_missing_from(comparison.second, before),
        added=_missing_from(comparison.first, after),
        texts=list(map(panels.marked_text, documents, ["before", "after"])),
    )


def runs(change: Change) -> tuple[list[Run], list[Run]]:
    """Each side of a change, cut into the words that were kept and those that were not."""
    old, new = (" ".join(s.text for s in side).split() for side in (change.first, change.second))
    if max(len(old), len(new)) > _MAX_MATCHED_WORDS:
        return [Run(" ".join(old), True)], [Run(" ".join(new), True)]
    matcher = SequenceMatcher(None, [*map(normalize, old)], [*map(normalize, new)], autojunk=False)
    steps = matcher.get_opcodes()
    return (
        [Run(" ".join(old[a:b]), kind != "equal") for kind, a, b, _, _ in steps if a < b],
        [Run(" ".join(new[a:b]), kind != "equal") for kind, _, _, a, b in steps if a < b],
    )


def _missing_from(document: Document, entries: list[Entry]) -> list[Entry]:
    present = {normalize(word).lower() for s in document.sentences for word in s.word_texts}
    return [
        entry
        for entry in entries
        if present.isdisjoint(normalize(use.text).lower() for use in entry.uses)
    ]
