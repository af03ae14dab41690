"""The 33 sentence features of González-Garduño and Søgaard (2018), Table 1."""

import math
from collections import Counter
from collections.abc import Mapping
from os import PathLike

from foveal.errors import InputError
from foveal.parsing import Parse, parse
from foveal.text.lexicon import load_lexicon

_MEASURES = ("surprisal", "syntactic_surprisal", "lexical_surprisal", "ambiguity")
_PHRASES = {
    "sbar_count": "SBAR",
    "noun_phrase_count": "NP",
    "verb_phrase_count": "VP",
    "prepositional_phrase_count": "PP",
    "adverb_phrase_count": "ADVP",
}
_WORD_CLASSES = {
    "noun_ratio": ("NN", "NNS", "NNP", "NNPS"),
    "verb_ratio": ("VB", "VBD", "VBG", "VBN", "VBP", "VBZ", "MD"),
    "adjective_ratio": ("JJ", "JJR", "JJS"),
    "pronoun_ratio": ("PRP", "PRP$", "WP", "WP$"),
    "adverb_ratio": ("RB", "RBR", "RBS", "WRB"),
    "determiner_ratio": ("DT", "PDT", "WDT"),
}
FEATURE_NAMES = (
    *(f"{name}_word{n}" for n in (1, 2) for name in ("prefix_log_probability", *_MEASURES)),
    *(f"{name}_{summary}" for summary in ("mean", "sd") for name in _MEASURES),
    "sentence_length",
    "mean_word_length",
    "tree_height",
    *_PHRASES,
    *_WORD_CLASSES,
    "mean_age_of_acquisition",
)

_WORD_COLUMNS = ("Word", "lemma")
_AGE_COLUMNS = ("Rating.Mean", "AoA_Kup_lem", "AoA_Kup", "AoA", "age_of_acquisition", "age")


def sentence_features(
    sentence: str | Parse, age_of_acquisition: Mapping[str, float] | None = None
) -> dict[str, float]:
    """The 33 features of a sentence, in the paper's order. docs/readability-study.md defines them.

    `age_of_acquisition` maps lower-case words to years, as `read_age_of_acquisition` gives it.
    Words that it lacks get the shipped estimate. Raises `InputError` if there is no word.
    """
    parsed = sentence if isinstance(sentence, Parse) else parse(sentence)
    words = parsed.words
    if not words:
        raise InputError(f"{parsed.text[:40]!r} has no word, and so no sentence features")
    columns = [[getattr(word, measure) for word in words] for measure in _MEASURES]
    opening = [
        (words[n].prefix_log_probability, *(c[n] for c in columns)) for n in range(len(words[:2]))
    ]
    if len(words) == 1:  # the end of the sentence stands in for its second word
        end = parsed.end_surprisal
        opening.append((words[0].prefix_log_probability - end, end, end, 0.0, words[0].ambiguity))
    means = [sum(column) / len(words) for column in columns]
    spreads = [
        math.sqrt(sum((value - mean) ** 2 for value in column) / len(words))
        for column, mean in zip(columns, means, strict=True)
    ]

    lexicon = load_lexicon()
    facts = [lexicon.facts(word.text) for word in words]
    ages = [fact.age_of_acquisition for fact in facts]
    if age_of_acquisition:
        keys = [lexicon.spelling(word.text) for word in words]
        ages = [age_of_acquisition.get(key, age) for key, age in zip(keys, ages, strict=True)]
    phrases = Counter(node.label for node in parsed.tree.subtrees() if node.children)
    tags = Counter(token.tag for token in parsed.tokens if any(map(str.isalnum, token.text)))
    values = (
        *opening[0],
        *opening[1],
        *means,
        *spreads,
        len(words),
        sum(fact.letters for fact in facts) / len(words),
        parsed.tree.height,
        *(phrases[label] for label in _PHRASES.values()),
        *(sum(tags[tag] for tag in members) / tags.total() for members in _WORD_CLASSES.values()),
        sum(ages) / len(words),
    )
    return dict(zip(FEATURE_NAMES, values, strict=True))


def read_age_of_acquisition(
    path: str | PathLike[str], encoding: str | None = None
) -> dict[str, float]:
    """Ages in years by lower-case word, from Kuperman et al.'s files or any table like them."""
    from foveal.text.tables import read_table

    table = read_table(str(path), expect=(*_WORD_COLUMNS, *_AGE_COLUMNS), encoding=encoding)
    word = table.require(*_WORD_COLUMNS, remedy="name the column of words Word")
    age = table.require(*_AGE_COLUMNS, remedy="name the column of ages AoA")
    ages = table.numbers(age)
    table.refuse((ages < 0) | (ages > 100), age, "is not an age in years")
    lexicon = load_lexicon()
    rows = zip(table.text(word), ages, strict=True)
    norms = {lexicon.spelling(text): value for text, value in rows if text and value is not None}
    if not norms:
        raise InputError(f"{path} has no word with an age")
    return norms
