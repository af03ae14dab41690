"""Fits a grammar to treebanks by maximum likelihood."""

from collections import Counter
from collections.abc import Callable, Sequence

import numpy as np

from foveal.errors import InputError
from foveal.parsing.grammar import Grammar
from foveal.parsing.lexicon import number
from foveal.parsing.tokens import spelling
from foveal.parsing.transitions import System
from foveal.parsing.trees import Tree
from foveal.training.corpora.treebanks import Treebanks
from foveal.training.parser.english import WordKnowledge, treebank_knowledge
from foveal.training.parser.examples import Example, Vectors, encode_tree
from foveal.training.parser.heads import head_ranks
from foveal.training.parser.learner import Learner, Settings
from foveal.training.parser.steps import count_next_tags
from foveal.training.parser.words import fit_lexicon

MAX_SYMBOLS = 255


def fit_grammar(
    treebanks: Treebanks,
    settings: Settings,
    know: Callable[[Sequence[str]], WordKnowledge] = treebank_knowledge,
    log: Callable[[str], None] = lambda line: None,
) -> Grammar:
    """Fit a grammar to cleaned trees. `know` adds outside knowledge to the treebanks' forms."""
    trees = [tree for treebank in treebanks.main for tree in treebank]
    tagged = Counter((spelling(word), tag) for tree in trees for word, tag in tree.tagged_words())
    tags = number(sorted({tag for _, tag in tagged}), 1)
    labels = {node.label for tree in trees for node in tree.subtrees() if node.children}
    phrases = number(sorted(labels or {"X"}), 1 + len(tags))
    names = ["", *tags, *phrases]
    if len(tags) + len(phrases) > MAX_SYMBOLS:
        raise InputError(
            f"the trees have {len(tags)} tags and {len(phrases)} phrase labels, and the limit is "
            f"{MAX_SYMBOLS} together; remove morphological features from the labels"
        )
    system = System(len(tags), len(phrases), head_ranks(names))
    log(f"{len(trees):,} trees, {tagged.total():,} tokens, {len(tags)} tags, {len(phrases)} labels")

    form_counts = Counter(word.lower() for word, _ in tagged.elements())
    knowledge = know(sorted(form_counts))
    counts = Counter({(word, tags[tag]): count for (word, tag), count in tagged.items()})
    lexicon = fit_lexicon(counts, len(tags), knowledge, settings.seed)
    vectors = Vectors(lexicon, knowledge, form_counts, settings.dimensions)

    def encode(treebank: list[Tree], source: int) -> list[Example]:
        """The trees that use no symbol which the main treebanks lack."""
        return [
            encode_tree(tree, tags, phrases, vectors, system.feature_rows + source)
            for tree in treebank
            if all(node.label in (phrases if node.children else tags) for node in tree.subtrees())
        ]

    encoded = [encode(bank, n) for n, bank in enumerate([*treebanks.main, *treebanks.support])]
    main = [sentence for bank in encoded[: len(treebanks.main)] for sentence in bank]
    support = [sentence for bank in encoded[len(treebanks.main) :] for sentence in bank]
    learner = Learner(system, vectors, len(encoded), settings)
    learner.train(main, support, encode(treebanks.dev, 0), log)

    # Every stack has one value in the first slot, so the first treebank's row can be added there.
    features = learner.network.features[: system.feature_rows].copy()
    features[: system.symbols] += learner.network.features[system.feature_rows]
    network = learner.network._replace(features=features)
    lexicon = vectors.stored_in_lexicon(learner.learned)
    return Grammar(names, system, network, _look_ahead(main, system), lexicon)


def _look_ahead(sentences: list[Example], system: System) -> np.ndarray:
    """P(next tag | two labels of the stack), smoothed towards P(next tag | the nearer label)."""
    counts = np.zeros((2, 1 + system.phrases, system.symbols, 1 + system.tags))
    for sentence in sentences:
        count_next_tags(counts, sentence.actions, system)

    def smoothed(counts: np.ndarray, prior: np.ndarray) -> np.ndarray:
        return (counts + 5 * prior) / (counts.sum(-1, keepdims=True) + 5)

    overall = smoothed(counts.sum((0, 1, 2)), np.full(1 + system.tags, 1 / (1 + system.tags)))
    finished = smoothed(counts[0], smoothed(counts[0].sum(0, keepdims=True), overall))
    opened = smoothed(counts[1], smoothed(counts[1].sum(1, keepdims=True), overall))
    return (0.998 * np.stack([finished, opened]) + 0.002 * overall).astype(np.float32)
