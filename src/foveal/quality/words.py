"""Lemmas, word classes and sense counts, from a table made of WordNet and a spelling list."""

import gzip
from functools import cache
from pathlib import Path
from typing import NamedTuple

from foveal.manifest import SHIPPED

WORDS_FILE = "words.tsv.gz"

NOUN, PERSON, VERB, ADJECTIVE, ADVERB, OTHER = "npvaro"

FUNCTION_WORDS = frozenset(
    """a about above across after again against all almost along already also although always am
    among an and another any anyone anything are around as at be because been before behind being
    below between both but by ca can cannot could did do does doing done down during each either
    else even ever every everyone everything few for from had has have having he her here hers
    herself him himself his how however i if in into is it its itself just least less many may me
    might mine more most mr mrs ms much must my myself neither never no nobody none nor not nothing
    now of off often on once one only onto or other others our ours ourselves out over own per
    quite rather really same shall she should since so some someone something sometimes still such
    than that the their theirs them themselves then there therefore these they this those though
    through thus to too toward towards under unless until up upon us very was we were what
    whatever when where whether which while who whom whose why will with within without wo would
    yes yet you your yours yourself""".split()
)

THIRD_PERSON = {
    "he": "he him his himself",
    "she": "she her hers herself",
    "it": "it its itself",
    "they": "they them their theirs themselves",
}


class WordEntry(NamedTuple):
    """A correctly spelled word. `kind` is its commonest class; PERSON is a kind of noun."""

    lemma: str
    kind: str
    senses: int  # of the lemma in that class; 0 if WordNet lacks it


class WordTable:
    """The entries of lower-case word forms."""

    def __init__(self, folder: Path) -> None:
        lines = gzip.decompress((folder / WORDS_FILE).read_bytes()).decode().splitlines()
        self._rows = dict(line.split("\t", 1) for line in lines)

    def get(self, word: str) -> WordEntry | None:
        """The entry of `word`, or None if it is misspelled or very rare."""
        row = self._rows.get(word)
        if row is None:
            return None
        lemma, kind, senses = row.split("\t")
        return WordEntry(lemma or word, kind, int(senses))


@cache
def load_words(folder: Path = SHIPPED / "quality") -> WordTable:
    """The word table in `folder`, read once; by default the shipped one."""
    return WordTable(folder)
