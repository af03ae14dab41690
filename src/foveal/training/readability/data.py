"""Gathers the corpora of a data folder, and removes what would leak between their splits."""

from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from foveal.errors import InputError
from foveal.training.corpora import gaze, graded, pairs
from foveal.training.corpora.gaze import GazePassage
from foveal.training.corpora.graded import Graded
from foveal.training.corpora.pairs import Article, Pair
from foveal.training.corpora.splits import Overlap, Split

Item = Graded | Pair | Article | GazePassage

LOADERS: dict[str, Callable[[Path], Sequence[Item]]] = {
    "clear": graded.clear,
    "cefr_sp": graded.cefr_sp,
    "readme_pp": graded.readme_pp,
    "cambridge_exams": graded.cambridge_exams,
    "onestop_articles": pairs.onestop_articles,
    "onestopenglish": pairs.onestop_pairs,
    "wiki_kauchak": pairs.wikipedia_pairs,
    "swipe": pairs.swipe,
    "geco": gaze.geco,
    "meco_natives": gaze.meco_natives,
    "meco_learners": gaze.meco_learners,
    "meco_learner_means": gaze.meco_learner_means,
    "ucl": gaze.ucl,
    "zuco": gaze.zuco,
}
# Parts of corpora that can be held out like whole ones: a kind of text, by corpus and source.
KINDS = {"childrens_books": ("clear", {"africanstorybook", "digitallibrary", "freekidsbooks"})}
HOLDABLE = ("cambridge_exams", "onestopenglish", "readme_pp", "swipe", "wiki_kauchak", *KINDS)


def texts_of(item: Item) -> tuple[str, ...]:
    """Every text that an item holds."""
    if isinstance(item, Pair):
        return item.harder, item.easier
    return item.versions if isinstance(item, Article) else (item.text,)


@dataclass(frozen=True)
class Corpora:
    """The items of each corpus, by the corpus's name."""

    items: dict[str, list[Any]]

    def split(self, name: str, *splits: Split) -> list[Any]:
        return [item for item in self.items.get(name, []) if item.split in splits]


def load_corpora(data: Path, extra: Sequence[GazePassage] = ()) -> Corpora:
    """All corpora, less each item that nearly repeats one of a later split, in any corpus."""
    if not data.is_dir():
        raise InputError(f"{data} is not a folder; give the folder that holds text/ and gaze/")
    items: dict[str, list[Any]] = {name: list(load(data)) for name, load in LOADERS.items()}
    for passage in extra:
        items.setdefault(passage.corpus, []).append(passage)
    for guarded, purged in (("test", ("train", "dev")), ("dev", ("train",))):
        overlap = Overlap(
            text
            for corpus in items.values()
            for item in corpus
            if item.split == guarded
            for text in texts_of(item)
        )
        items = {
            name: [
                item
                for item in corpus
                if item.split not in purged or not any(map(overlap.matches, texts_of(item)))
            ]
            for name, corpus in items.items()
        }
    return Corpora(items)


def hold_out(corpora: Corpora, names: Collection[str]) -> tuple[Corpora, Corpora]:
    """The corpora without `names` (see `HOLDABLE`), and what was taken from them."""
    if unknown := set(names) - set(HOLDABLE):
        raise InputError(f"cannot hold out {', '.join(unknown)}; choose from {', '.join(HOLDABLE)}")
    kept, held = dict(corpora.items), {}
    for name in names:
        if name in KINDS:
            corpus, sources = KINDS[name]
            held[name] = [item for item in kept[corpus] if item.source in sources]
            kept[corpus] = [item for item in kept[corpus] if item.source not in sources]
        else:
            held[name] = kept.pop(name)
    if "onestopenglish" in names:
        held["onestop_articles"] = kept.pop("onestop_articles")
    return Corpora(kept), Corpora(held)
