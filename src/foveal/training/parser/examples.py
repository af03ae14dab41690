"""Trees as the network learns from them, and the vectors of their tokens."""

from collections import Counter
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from foveal.parsing.lexicon import CASES, Lexicon, find_ending, letter_case
from foveal.parsing.tokens import spelling
from foveal.parsing.transitions import derive, find_nesting
from foveal.parsing.trees import Tree
from foveal.training.parser.english import WordKnowledge

_OWN_VECTOR_COUNT = 3


class Example(NamedTuple):
    """A tree as numbers."""

    actions: np.ndarray
    word_classes: np.ndarray
    nesting: np.ndarray
    # For each token: its row of pretrained vectors, then learned rows for form, ending and case.
    vector_rows: np.ndarray
    source: int


class Vectors:
    """A token's vector: a fixed pretrained one, plus learned ones for form, ending and case."""

    def __init__(
        self, lexicon: Lexicon, knowledge: WordKnowledge, counts: Counter[str], dimensions: int
    ) -> None:
        self.lexicon = lexicon
        forms, endings = len(lexicon.forms), len(lexicon.endings)
        self.fixed = np.zeros((forms + endings, dimensions), np.float32)
        if knowledge.meanings.size:
            centred = knowledge.meanings - knowledge.meanings.mean(0)
            centred /= np.linalg.norm(centred, axis=1, keepdims=True)
            used = centred[[counts[form] > 1 for form in lexicon.forms]]
            axes = np.linalg.eigh(used.T @ used).eigenvectors[:, -dimensions:]
            self.fixed[:forms] = 0.5 * centred @ axes / (centred @ axes).std()
        # Learned row 0 stays zero: it serves the forms too rare to have their own.
        common = np.array([counts[form] >= _OWN_VECTOR_COUNT for form in lexicon.forms])
        self.own = np.zeros(forms + endings, np.int64)
        self.own[:forms][common] = 1 + endings + CASES + np.arange(common.sum())
        ends = [find_ending(form, lexicon.ending_numbers) for form in lexicon.forms]
        self.ending = 1 + np.array([lexicon.ending_numbers[e] for e in ends + lexicon.endings])
        self.first_case = 1 + endings
        self.learned_shape = (1 + endings + CASES + int(common.sum()), dimensions)

    def stored_in_lexicon(self, learned: np.ndarray) -> Lexicon:
        summed = self.fixed + learned[self.own] + learned[self.ending]
        table = np.concatenate([summed, learned[self.first_case : self.first_case + CASES]])
        scales = (np.abs(table).max(0) / 127 + 1e-9).astype(np.float32)
        rounded = np.rint(table / scales).astype(np.int8)
        return replace(self.lexicon, vectors=rounded, vector_scales=scales)


def encode_tree(
    tree: Tree, tags: dict[str, int], phrases: dict[str, int], vectors: Vectors, source: int
) -> Example:
    """The example of a tree. `source` is the row of features that marks its treebank."""
    lexicon = vectors.lexicon
    tagged = [(spelling(word), tags[tag]) for word, tag in tree.tagged_words()]
    rows = np.array([lexicon.vector_row(word.lower()) for word, _ in tagged])
    cases = np.array([letter_case(word) for word, _ in tagged])
    classes = [
        lexicon.classes_by_word.get(word, {}).get(tag, case)
        for (word, tag), case in zip(tagged, cases.tolist(), strict=True)
    ]
    return Example(
        np.array(derive(tree, tags, phrases)),
        np.array(classes),
        find_nesting([word for word, _ in tagged]),
        np.column_stack(
            [rows, vectors.own[rows], vectors.ending[rows], vectors.first_case + cases]
        ),
        source,
    )
