"""Published word norms, as dictionaries from a lower-case word to its value."""

from pathlib import Path

import polars as pl

from foveal.readability.scales import CEFR_LEVELS
from foveal.training.corpora.files import corpus_file, read_columns


def _by_word(table: pl.DataFrame) -> dict[str, float]:
    return {word.lower(): value for word, value in table.drop_nulls().iter_rows()}


def age_of_acquisition(data: Path) -> dict[str, float]:
    """Years, from Kuperman et al. (2012); an inflected form has the rating of its lemma."""
    path = corpus_file(data, "lexicons/aoa_kuperman/AoA_51715_words.csv.gz")
    return _by_word(read_columns(path, {"Word": str, "AoA_Kup_lem": float}, "mac_roman"))


def concreteness(data: Path) -> dict[str, float]:
    """1 (abstract) to 5 (concrete), from Brysbaert et al. (2014)."""
    name = "lexicons/concreteness/Concreteness_ratings_Brysbaert_et_al_BRM.txt.gz"
    columns = {"Word": str, "Conc.M": float}
    return _by_word(read_columns(corpus_file(data, name), columns, separator="\t", quote_char=None))


def subtitle_frequency(data: Path) -> dict[str, float]:
    """log10 of the count in film subtitles, from SUBTLEX-US (Brysbaert and New 2009)."""
    path = corpus_file(data, "lexicons/subtlex_us/SUBTLEXus74286wordstextversion.txt.gz")
    columns = {"Word": str, "Lg10WF": float}
    return _by_word(read_columns(path, columns, separator="\t", quote_char=None))


def word_levels(data: Path) -> dict[str, float]:
    """The lowest CEFR level of each headword in the CEFR-J and Octanove lists, from 1 to 6."""
    levels: dict[str, float] = {}
    for name in ("cefrj-vocabulary-profile-1.5", "octanove-vocabulary-profile-c1c2-1.0"):
        path = corpus_file(data, f"lexicons/cefrj/{name}.csv")
        for spellings, level in read_columns(path, {"headword": str, "CEFR": str}).iter_rows():
            if level in CEFR_LEVELS:
                for word in spellings.lower().split("/"):
                    levels[word] = min(CEFR_LEVELS.index(level) + 1.0, levels.get(word, 6.0))
    return levels
