"""Fits a grammar to treebanks by maximum likelihood."""

import math
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from foveal.errors import InputError
from foveal.parsing.grammar import Grammar
from foveal.parsing.lexicon import CASES, Lexicon, find_ending, letter_case, number
from foveal.parsing.network import WORD_CLASSES, Network, padded
from foveal.parsing.tokens import spelling
from foveal.parsing.transitions import WORD_SLOTS, System, derive, find_nesting
from foveal.parsing.trees import Tree
from foveal.training.corpora.treebanks import Treebanks
from foveal.training.parser.english import WordKnowledge, treebank_knowledge
from foveal.training.parser.heads import head_ranks
from foveal.training.parser.steps import adam, add_gradients, count_next_tags
from foveal.training.parser.words import fit_lexicon

MAX_SYMBOLS = 255
_BATCH_TOKENS = 500
_LEAST_STEPS = 20  # an epoch of a small treebank takes smaller batches, so that it still learns
_OWN_VECTOR_COUNT = 3


@dataclass(frozen=True)
class Settings:
    """The size of the network and how it is trained. The defaults were chosen on GUM dev."""

    epochs: int = 14
    hidden: int = 256
    dimensions: int = 64
    rate: float = 3e-3
    decay: float = 0.2
    epsilon: float = 0.005  # Adam's; this large, it slows the weights that few examples touch
    dropout: float = 0.3
    word_dropout: float = 0.3
    support_share: float = 1.0  # trees drawn from support in each epoch, for each main tree
    seed: int = 0


class _Sentence(NamedTuple):
    actions: np.ndarray
    word_classes: np.ndarray
    nesting: np.ndarray
    # For each token: its row of pretrained vectors, then learned rows for form, ending and case.
    vector_rows: np.ndarray
    source: int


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
    vectors = _Vectors(lexicon, knowledge, form_counts, settings.dimensions)

    def encode(treebank: list[Tree], source: int) -> list[_Sentence]:
        """The trees that use no symbol which the main treebanks lack."""
        return [
            _encode(tree, tags, phrases, vectors, system.feature_rows + source)
            for tree in treebank
            if all(node.label in (phrases if node.children else tags) for node in tree.subtrees())
        ]

    encoded = [encode(bank, n) for n, bank in enumerate([*treebanks.main, *treebanks.support])]
    main = [sentence for bank in encoded[: len(treebanks.main)] for sentence in bank]
    support = [sentence for bank in encoded[len(treebanks.main) :] for sentence in bank]
    learner = _Learner(system, vectors, len(encoded), settings)
    learner.train(main, support, encode(treebanks.dev, 0), log)

    # Every stack has one value in the first slot, so the first treebank's row can be added there.
    features = learner.network.features[: system.feature_rows].copy()
    features[: system.symbols] += learner.network.features[system.feature_rows]
    network = learner.network._replace(features=features)
    lexicon = vectors.stored_in_lexicon(learner.learned)
    return Grammar(names, system, network, _look_ahead(main, system), lexicon)


class _Vectors:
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


def _encode(
    tree: Tree, tags: dict[str, int], phrases: dict[str, int], vectors: _Vectors, source: int
) -> _Sentence:
    lexicon = vectors.lexicon
    tagged = [(spelling(word), tags[tag]) for word, tag in tree.tagged_words()]
    rows = np.array([lexicon.vector_row(word.lower()) for word, _ in tagged])
    cases = np.array([letter_case(word) for word, _ in tagged])
    classes = [
        lexicon.classes_by_word.get(word, {}).get(tag, case)
        for (word, tag), case in zip(tagged, cases.tolist(), strict=True)
    ]
    return _Sentence(
        np.array(derive(tree, tags, phrases)),
        np.array(classes),
        find_nesting([word for word, _ in tagged]),
        np.column_stack(
            [rows, vectors.own[rows], vectors.ending[rows], vectors.first_case + cases]
        ),
        source,
    )


class _Learner:
    """The network's weights and their optimiser. All weights are views of one flat array."""

    def __init__(self, system: System, vectors: _Vectors, sources: int, settings: Settings) -> None:
        self.system, self.vectors, self.settings = system, vectors, settings
        self.random = np.random.default_rng(settings.seed)
        hidden = settings.hidden
        shapes = [
            (system.feature_rows + sources, hidden),
            (settings.dimensions, WORD_SLOTS * hidden),
            (1, hidden + 1, padded(system.end_action + 1)),
            (1 + system.tags, hidden + 1, WORD_CLASSES),
            vectors.learned_shape,
        ]
        bounds = np.cumsum([math.prod(shape) for shape in shapes])
        self.flat = np.zeros((4, bounds[-1]), np.float32)  # weights, gradients, Adam's two moments

        def views(flat: np.ndarray) -> tuple[Network, np.ndarray]:
            parts = [p.reshape(s) for p, s in zip(np.split(flat, bounds[:-1]), shapes, strict=True)]
            return Network(*parts[:-1]), parts[-1]

        self.network, self.learned = views(self.flat[0])
        self.gradients, self.learned_gradients = views(self.flat[1])
        for weights, spread in zip(self.network[:3], (0.05, 0.02, 0.03), strict=True):
            weights[:] = self.random.normal(0, spread, weights.shape)
        self.network.classes[:, -1] = np.log(
            vectors.lexicon.class_priors / vectors.lexicon.class_priors.sum(1, keepdims=True)
        )
        keep = 1 - settings.dropout
        self.masks = ((self.random.random((4096, hidden)) < keep) / keep).astype(np.float32)

    def train(
        self,
        main: list[_Sentence],
        support: list[_Sentence],
        dev: list[_Sentence],
        log: Callable[[str], None],
    ) -> None:
        settings, steps = self.settings, 0
        for epoch in range(settings.epochs):
            drawn = self.random.permutation(len(support))[: int(settings.support_share * len(main))]
            sentences = main + [support[i] for i in drawn]
            tokens = sum(len(sentence.word_classes) for sentence in sentences)
            count = min(max(tokens // _BATCH_TOKENS, _LEAST_STEPS), len(sentences))
            loss = 0.0
            for done, batch in enumerate(
                np.array_split(self.random.permutation(len(sentences)), count)
            ):
                loss += self._run([sentences[i] for i in batch], training=True).sum()
                steps += 1
                rate = settings.rate * (1 - (epoch + done / count) / settings.epochs)
                adam(self.flat, rate, settings.decay, settings.epsilon, steps)
            line = f"epoch {epoch + 1}: {loss / tokens / math.log(2):.3f} bits a token"
            if dev:
                losses = np.sum([self._run([sentence], training=False) for sentence in dev], axis=0)
                bits = losses / sum(len(sentence.word_classes) for sentence in dev) / math.log(2)
                line += f"; on dev {bits[0]:.3f} for structure and {bits[1]:.3f} for word classes"
                self.flat[1] = 0  # nothing is learned from dev
            log(line)

    def _run(self, batch: list[_Sentence], training: bool) -> np.ndarray:
        """Add the batch's gradients, and return its two losses."""
        # Each sentence starts with a row for "no token".
        rows = np.concatenate([r for s in batch for r in (np.zeros((1, 4), int), s.vector_rows)])
        inputs = self.vectors.fixed[rows[:, 0]] * (rows[:, 3:] > 0)
        if training:
            rows[self.random.random(len(rows)) < self.settings.word_dropout, 1] = 0
        inputs += self.learned[rows[:, 1:]].sum(1)
        projected = (inputs @ self.network.word_slots).reshape(len(rows), WORD_SLOTS, -1)
        errors = np.zeros_like(projected)
        losses, start = np.zeros(2), 0
        for actions, word_classes, nesting, _, source in batch:
            own = slice(start, start + len(nesting))
            start = own.stop
            if training:
                masks = self.masks[self.random.integers(len(self.masks), size=len(actions))]
            else:
                masks = np.ones((len(actions), self.settings.hidden), np.float32)
            parts = (actions, word_classes, nesting, projected[own], errors[own], source, masks)
            losses += add_gradients(self.network, self.gradients, self.system, *parts)
        if training:
            errors = errors.reshape(len(rows), -1)
            self.gradients.word_slots[:] = inputs.T @ errors
            np.add.at(
                self.learned_gradients, rows[:, 1:], (errors @ self.network.word_slots.T)[:, None]
            )
            self.learned_gradients[0] = self.learned[0] = 0
        return losses


def _look_ahead(sentences: list[_Sentence], system: System) -> np.ndarray:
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
