"""Damage to the words of a sentence. The results have to be encoded before training."""

import re
from collections.abc import Iterable
from random import Random

from foveal.quality.words import load_words

_STUFFING = (
    "However, Therefore, Moreover, Furthermore, In addition, Also, Thus, For example, As a result, "
    "Consequently, Nevertheless, On the other hand, Additionally, Finally, In conclusion, Similarly"
).split(", ")


def with_connective(sentence: str, random: Random) -> str:
    """A sentence opened by any connective."""
    opener = sentence.partition(" ")[0]
    if opener != "I" and load_words().get(opener.lower()):
        sentence = sentence[:1].lower() + sentence[1:]
    return f"{random.choice(_STUFFING)}, {sentence}"


def scramble(sentence: str, random: Random) -> str:
    """A sentence with its words in any order, but its capital and its last mark in place."""
    words = (sentence[:1].lower() + sentence[1:]).rstrip(".!?").split()
    random.shuffle(words)
    jumbled = " ".join(words)
    return jumbled[:1].upper() + jumbled[1:] + "."


def without_punctuation(sentences: Iterable[str], random: Random) -> str:
    """Sentences run together, half of the time in lower case."""
    text = re.sub(r"[.,;:!?]", "", " ".join(sentences))
    return text.lower() if random.random() < 0.5 else text
