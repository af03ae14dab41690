"""The search against exhaustive enumeration, with the model worked out afresh in NumPy."""

import math
from dataclasses import replace

import numpy as np
import pytest

from foveal.parsing import Parser, search, transitions
from foveal.parsing.network import WORD_CLASSES
from foveal.parsing.transitions import REDUCE, SLOTS, WORD_SLOTS, build, find_nesting
from foveal.training.parser.steps import add_gradients


def normalised(logits):
    weights = np.exp(logits - logits.max())
    return weights / weights.sum()


def enumerate_derivations(grammar, words):
    """For each word and the end: every derivation, with its probability without and with it."""
    system, network = grammar.system, grammar.network
    entries = [grammar.lexicon.look_up(word) for word in words]
    vectors = np.array([0 * entries[0].vector, *(entry.vector for entry in entries)], float)
    projected = (vectors @ network.word_slots).reshape(len(vectors), WORD_SLOTS, -1)
    rows, nesting = transitions.new_stacks(100), find_nesting(words)
    features, positions = np.zeros(SLOTS, np.int64), np.zeros(WORD_SLOTS, np.int64)
    found = [[] for _ in range(len(words) + 1)]
    shifts = range(1, system.tags + 1)
    projects = range(system.tags + 1, system.symbols)
    unaries = range(system.symbols, system.end_action)

    def grow(top, read, probability, actions, open_phrases, chain):
        transitions.describe(features, positions, rows, top, read, nesting, system)
        inputs = network.features[features].sum(0) + projected[positions, range(WORD_SLOTS)].sum(0)
        hidden = np.append(np.maximum(inputs, 0), 1)
        legal = list(shifts)
        if actions and actions[-1] not in projects:
            legal = [*projects, *(unaries if chain < transitions.MAX_UNARY_CHAIN else ())]
            legal += [REDUCE, *shifts] if open_phrases else [system.end_action]
        for action, share in zip(
            legal, normalised((hidden @ network.actions[0])[legal]), strict=True
        ):
            before = after = probability * share
            path = [*actions, action]
            if action == system.end_action:
                if read == len(words):
                    found[read].append((before, after, actions))
                continue
            if action in shifts:
                readings = entries[read].readings if read < len(words) else []
                matching = [reading for reading in readings if reading[search.TAG] == action]
                if not matching:
                    continue
                classes = normalised(hidden @ network.classes[action])
                after *= classes[int(matching[0][search.WORD_CLASS])]
                after *= math.exp(matching[0][search.LOG_IN_CLASS])
                found[read].append((before, after, path))
            new = transitions.apply(rows, top + 1, top, action, read, system)
            depth = open_phrases + (action in projects) - (action == REDUCE)
            grow(
                new,
                read + (action in shifts),
                after,
                path,
                depth,
                (chain + 1) * (action in unaries),
            )

    grow(0, 0, 1.0, [], 0, 0)
    return found


@pytest.fixture(scope="module")
def tiny_grammar():
    """One phrase label and two tags: three words then have some thousands of derivations."""
    from foveal.parsing.trees import read_trees
    from foveal.training.corpora.treebanks import Treebanks
    from foveal.training.parser.fit import fit_grammar
    from foveal.training.parser.learner import Settings

    text = "(S (N dogs) (V fish)) (S (S (N fish) (N dogs)) (V swim)) (S (N dogs) (S (V swim)))"
    treebanks = Treebanks([list(read_trees(text)) * 15], [], [], ["tiny"])
    return fit_grammar(treebanks, Settings(epochs=1, hidden=16, dimensions=8))


def exact_parser(grammar):
    parser = Parser(grammar)
    parser._threshold, parser._steps = math.inf, 30_000
    return parser


@pytest.mark.parametrize("sentence", ["fish", "fish zorbs", "dogs fish swim"])
def test_every_measure_and_the_best_tree_equal_exhaustive_enumeration(tiny_grammar, sentence):
    words = sentence.split()
    *by_word, complete = enumerate_derivations(tiny_grammar, words)
    parse = exact_parser(tiny_grammar).parse(sentence)
    previous = 1.0
    for token, derivations in zip(parse.tokens, by_word, strict=True):
        without, with_word = np.array([derivation[:2] for derivation in derivations]).T
        prefix, shares = with_word.sum(), with_word / with_word.sum()
        assert token.prefix_log_probability == pytest.approx(math.log2(prefix), abs=1e-3)
        assert token.syntactic_surprisal == pytest.approx(
            math.log2(previous / without.sum()), abs=1e-3
        )
        assert token.lexical_surprisal == pytest.approx(math.log2(without.sum() / prefix), abs=1e-3)
        assert token.ambiguity == pytest.approx(-shares @ np.log2(shares), abs=1e-3)
        previous = prefix
    ending = sum(derivation[0] for derivation in complete)
    assert parse.end_surprisal == pytest.approx(math.log2(previous / ending), abs=1e-3)
    best = build(max(complete)[2], words, tiny_grammar.names, tiny_grammar.system.tags)
    assert parse.tree.children == (best,)


def test_a_narrow_beam_gives_a_lower_bound(toy_grammar):
    sentence = "fish dogs fish"
    narrow, wide = (Parser(toy_grammar, beam).parse(sentence) for beam in (2, 5000))
    for bound, value in zip(narrow.tokens, wide.tokens, strict=True):
        assert bound.prefix_log_probability <= value.prefix_log_probability + 1e-9
    assert narrow.surprisal > wide.surprisal


def test_the_look_ahead_is_no_part_of_any_measure(tiny_grammar):
    skewed = tiny_grammar.look_ahead * np.float32([0.9, 0.01, 0.3])
    first, second = (
        exact_parser(grammar).parse("fish fish")
        for grammar in (tiny_grammar, replace(tiny_grammar, look_ahead=skewed))
    )
    assert first.surprisal == pytest.approx(second.surprisal, abs=1e-9)


def test_no_class_of_words_has_more_than_all_the_probability(toy_grammar):
    lexicon = toy_grammar.lexicon
    mass = np.exp(lexicon.ending_log_probabilities.astype(float)).sum(0)
    for case in (0, 1):
        listed = np.exp(lexicon.form_log_probabilities[:, case].astype(float))
        np.add.at(mass[case], lexicon.form_tags[:, case], listed)
    assert mass[:, 1:] == pytest.approx(1, abs=5e-3)
    characters = np.exp(lexicon.stem_log_probabilities.astype(float)).sum(-1)
    assert characters == pytest.approx(1, abs=5e-3)
    assert lexicon.class_priors.shape[1] == WORD_CLASSES


def test_training_gradients_equal_finite_differences(toy_grammar, toy_trees):
    system, names = toy_grammar.system, toy_grammar.names
    numbers = {name: n for n, name in enumerate(names)}
    tags = {name: numbers[name] for name in names[1 : 1 + system.tags]}
    phrases = {name: numbers[name] for name in names[1 + system.tags :]}
    actions = np.array(transitions.derive(toy_trees[2], tags, phrases))
    network = type(toy_grammar.network)(*(part.copy() for part in toy_grammar.network))
    projected = np.random.default_rng(0).normal(0, 0.3, (4, WORD_SLOTS, 16)).astype(np.float32)

    def run():
        gradients, by_word = type(network)(*map(np.zeros_like, network)), np.zeros_like(projected)
        inputs = (actions, np.array([0, 1, 0]), np.zeros(4, np.int64), projected, by_word, 0)
        masks = np.ones((len(actions), 16), np.float32)
        return sum(add_gradients(network, gradients, system, *inputs, masks)), gradients, by_word

    _, gradients, by_word = run()
    pairs = [
        (getattr(network, n), getattr(gradients, n)) for n in ("features", "actions", "classes")
    ]
    for weights, gradient in [*pairs, (projected, by_word)]:
        place = np.unravel_index(np.abs(gradient).argmax(), gradient.shape)
        losses = []
        for change in (2e-3, -4e-3):
            weights[place] += change
            losses.append(run()[0])
        weights[place] += 2e-3
        assert (losses[0] - losses[1]) / 4e-3 == pytest.approx(gradient[place], rel=0.05)
