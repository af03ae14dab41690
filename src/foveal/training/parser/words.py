"""Fits the lexicon: word classes, the table of listed forms, and the model of spelling."""

import warnings
from collections import Counter
from collections.abc import Iterable

import numpy as np
from sklearn.exceptions import ConvergenceWarning
from sklearn.neural_network import MLPClassifier

from foveal.parsing.lexicon import (
    CASES,
    LONGEST_ENDING,
    LOWER,
    Lexicon,
    find_ending,
    letter_case,
    number,
    stem_codes,
)
from foveal.parsing.network import WORD_CLASSES
from foveal.training.parser.english import WordKnowledge

TagCounts = Counter[tuple[str, int]]  # by spelling and tag

_OWN_CLASS_COUNT = 12
_ENDING_FORMS = 30
_MAX_ENDINGS = 400
_ALPHABET = 44
_KEPT_TAGS = 4
_DISCOUNT = 0.7
# A word that the treebank lacks under some tag is no commoner there than this share of all text.
_UNSEEN_FREQUENCY = 1e-5


def fit_lexicon(counts: TagCounts, tags: int, knowledge: WordKnowledge, seed: int) -> Lexicon:
    """A lexicon, as yet without vectors, for symbols 1 to `tags`.

    Within a tag and case, counts are discounted. What that frees goes to the listed forms, by
    their frequency and a classifier's guess at their tags, and to spelling, in the proportion in
    which the words seen once are on the frequency list or not.
    """
    own_classes: list[list[str]] = [[] for _ in range(1 + tags)]
    class_counts = np.full((1 + tags, WORD_CLASSES), 1e-3)
    rows = number(knowledge.forms)
    seen = np.zeros((len(rows), 2, 1 + tags), np.float32)
    rest = np.zeros_like(seen)
    for (word, tag), count in sorted(counts.items(), key=lambda item: (-item[1], item[0])):
        word_class = letter_case(word)
        place = rows[word.lower()], int(word_class != LOWER), tag
        seen[place] += count
        if count >= _OWN_CLASS_COUNT and CASES + len(own_classes[tag]) < WORD_CLASSES:
            word_class = CASES + len(own_classes[tag])
            own_classes[tag].append(word)
        else:
            rest[place] += count
        class_counts[tag, word_class] += count

    endings = _common_endings(form for form in rows if seen[rows[form]].any())
    numbers = number(endings)
    ending_of = np.array([numbers[find_ending(form, numbers)] for form in knowledge.forms])

    total = rest.sum(0)
    freed = np.where(total > 0, _DISCOUNT * (rest > 0).sum(0) / np.maximum(total, 1), 1)
    once = rest == 1
    listed = (once[knowledge.frequencies > 0].sum(0) + 0.5) / (once.sum(0) + 1)
    listed = listed.clip(0.05, 0.95)
    guessed = _guess_tags(seen, ending_of, knowledge, seed)
    guessed *= knowledge.frequencies.clip(1e-7, _UNSEEN_FREQUENCY)[:, None, None].astype(np.float32)
    table = np.maximum(rest - _DISCOUNT, 0) / np.maximum(total, 1)
    table += (freed * listed / guessed.sum(0)).astype(np.float32) * guessed

    weights = np.stack([class_counts[:, LOWER], class_counts[:, 1:CASES].sum(1)])
    weights[:, 0] = 0
    form_tags = np.argsort(-table * weights.astype(np.float32), axis=2)[
        :, :, : min(_KEPT_TAGS, tags)
    ]
    form_probabilities = np.take_along_axis(table, form_tags, 2)

    ending_counts = np.zeros((len(endings), 2, 1 + tags))
    np.add.at(ending_counts, ending_of, (rest > 0) & (rest <= 3))
    overall = ending_counts.sum((1, 2), keepdims=True) + 1
    ending_counts += 3 * overall / overall.sum()
    ending_probabilities = freed * (1 - listed) * ending_counts / ending_counts.sum(0)

    stems = [form[: len(form) - len(endings[e])] for form, e in zip(rows, ending_of, strict=True)]
    characters = Counter("".join(stems))
    alphabet = "".join(sorted(c for c, _ in characters.most_common(_ALPHABET)))
    return Lexicon(
        knowledge.forms,
        endings,
        alphabet,
        own_classes,
        (class_counts / class_counts.sum()).astype(np.float32),
        form_tags.astype(np.uint8),
        np.log(form_probabilities).astype(np.float16),
        np.log(ending_probabilities).astype(np.float16),
        np.log(_trigrams(stems, alphabet)).astype(np.float16),
        vectors=np.zeros((0, 0), np.int8),
        vector_scales=np.zeros(0, np.float32),
    )


def _common_endings(forms: Iterable[str]) -> list[str]:
    counts = Counter(f[-n:] for f in forms for n in range(1, min(LONGEST_ENDING, len(f)) + 1))
    return ["", *sorted(e for e, n in counts.most_common(_MAX_ENDINGS) if n >= _ENDING_FORMS)]


def _guess_tags(
    seen: np.ndarray, ending_of: np.ndarray, knowledge: WordKnowledge, seed: int
) -> np.ndarray:
    """P(case, tag | form) for every form, from its ending, relatives and meaning alone."""
    forms, outcomes = np.nonzero(seen.reshape(len(seen), -1))
    guessed = np.full((len(seen), seen[0].size), 1e-9, np.float32)
    if len(set(outcomes)) > 1:
        meanings = knowledge.meanings - knowledge.meanings.mean(0)
        meanings /= 6 * meanings.std(0) + 1e-6
        endings = np.eye(ending_of.max() + 1, dtype=np.float32)[ending_of]
        marks = [[c in form for c in "0-.'"] + [not form.isalnum()] for form in knowledge.forms]
        inputs = np.column_stack([meanings, knowledge.relatives, endings, np.array(marks)])
        classifier = MLPClassifier(
            128, alpha=0.02, batch_size=min(128, len(forms)), learning_rate_init=2e-3, max_iter=8
        )
        with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
            classifier.set_params(random_state=seed % 2**32).fit(inputs[forms], outcomes)
        guessed[:, classifier.classes_] += classifier.predict_proba(inputs)
    return guessed.reshape(seen.shape)


def _trigrams(stems: list[str], alphabet: str) -> np.ndarray:
    """P(character | the two before), with Witten-Bell smoothing."""
    size = len(alphabet) + 2
    counts = np.zeros((size, size, size))
    padded = [stem_codes(stem, alphabet) for stem in stems]
    trigrams = [gram for codes in padded for gram in zip(codes, codes[1:], codes[2:], strict=False)]
    np.add.at(counts, tuple(np.array(trigrams).T), 1)
    probabilities = np.full(size, 1 / size)
    for order in (counts.sum((0, 1)), counts.sum(0), counts):
        kinds = np.maximum((order > 0).sum(-1, keepdims=True), 1)
        probabilities = (order + kinds * probabilities) / (order.sum(-1, keepdims=True) + kinds)
    return probabilities
