"""A trained grammar, and its folder: a manifest, `words.json` and `weights.safetensors`."""

import json
from dataclasses import dataclass, fields
from pathlib import Path
from typing import Any

import numpy as np
from safetensors.numpy import load, save

from foveal.manifest import MANIFEST, read_manifest, reading_model, write_manifest
from foveal.parsing.lexicon import CASES, Lexicon
from foveal.parsing.network import WORD_CLASSES, Network, padded
from foveal.parsing.transitions import WORD_SLOTS, System

KIND = "parser"
FORMAT_VERSION = 1
_WORDS = "words.json"
_WEIGHTS = "weights.safetensors"


@dataclass(frozen=True)
class Grammar:
    """All that a parser needs. `names` has each symbol's name by number."""

    names: list[str]
    system: System
    network: Network
    look_ahead: np.ndarray  # [is open, 1 + phrases, symbols, 1 + tags]: P(next tag), 0 is the end
    lexicon: Lexicon


def save_grammar(grammar: Grammar, folder: Path, **facts: Any) -> None:
    """Write a model folder, with `facts` about its training in the manifest."""
    folder.mkdir(parents=True, exist_ok=True)
    (folder / MANIFEST).unlink(missing_ok=True)
    parts = {field.name: getattr(grammar.lexicon, field.name) for field in fields(Lexicon)}
    arrays = {name: part for name, part in parts.items() if isinstance(part, np.ndarray)}
    words = {name: part for name, part in parts.items() if name not in arrays}
    arrays |= {name: part.astype(np.float16) for name, part in grammar.network._asdict().items()}
    arrays["look_ahead_logs"] = np.log(grammar.look_ahead).astype(np.float16)
    arrays["head_ranks"] = grammar.system.head_ranks.astype(np.uint8)
    (folder / _WORDS).write_text(json.dumps(words, separators=(",", ":")) + "\n", encoding="utf-8")
    contiguous = {name: np.ascontiguousarray(array) for name, array in arrays.items()}
    (folder / _WEIGHTS).write_bytes(save(contiguous))
    tags, phrases = (
        grammar.names[1 : 1 + grammar.system.tags],
        grammar.names[1 + grammar.system.tags :],
    )
    write_manifest(folder, KIND, FORMAT_VERSION, **facts, tags=tags, phrases=phrases)


def load_grammar(folder: Path) -> Grammar:
    """Read a model folder. Raises `InputError` if it is damaged."""
    manifest = read_manifest(folder, KIND, FORMAT_VERSION)
    with reading_model(folder):
        arrays: dict[str, Any] = load((folder / _WEIGHTS).read_bytes())
        tags, phrases = manifest["tags"], manifest["phrases"]
        grammar = Grammar(
            ["", *tags, *phrases],
            System(len(tags), len(phrases), arrays.pop("head_ranks").astype(np.int64)),
            Network(*(_aligned(arrays.pop(name)) for name in Network._fields)),
            np.exp(arrays.pop("look_ahead_logs").astype(np.float32)),
            Lexicon(**json.loads((folder / _WORDS).read_bytes()), **arrays),
        )
        _check(grammar)
    return grammar


def _aligned(array: np.ndarray) -> np.ndarray:
    """A float32 copy that starts on a cache line, so that no vector load straddles two."""
    room = np.empty(array.size + 16, np.float32)
    start = -room.ctypes.data % 64 // 4
    copy = room[start : start + array.size].reshape(array.shape)
    copy[...] = array
    return copy


def _check(grammar: Grammar) -> None:
    """The compiled search checks no index, so parts that do not fit must be caught here."""
    system, network, lexicon = grammar.system, grammar.network, grammar.lexicon
    hidden, dimensions, tags = (
        network.features.shape[1],
        len(lexicon.vector_scales),
        system.tags + 1,
    )
    forms, endings, k = len(lexicon.forms), len(lexicon.endings), lexicon.form_tags.shape[2]
    expected = [
        (system.head_ranks, (system.symbols, system.symbols)),
        (network.features, (system.feature_rows, hidden)),
        (network.word_slots, (dimensions, WORD_SLOTS * hidden)),
        (network.actions, (1, hidden + 1, padded(system.end_action + 1))),
        (network.classes, (tags, hidden + 1, WORD_CLASSES)),
        (grammar.look_ahead, (2, 1 + system.phrases, system.symbols, tags)),
        (lexicon.class_priors, (tags, WORD_CLASSES)),
        (lexicon.form_tags, (forms, 2, k)),
        (lexicon.form_log_probabilities, (forms, 2, k)),
        (lexicon.ending_log_probabilities, (endings, 2, tags)),
        (lexicon.stem_log_probabilities, (len(lexicon.alphabet) + 2,) * 3),
        (lexicon.vectors, (forms + endings + CASES, dimensions)),
        (lexicon.vector_scales, (dimensions,)),
    ]
    if (
        any(array.shape != shape or not np.isfinite(array).all() for array, shape in expected)
        or not (system.phrases and dimensions % 4 == 0 and grammar.look_ahead.min() > 0)
        or lexicon.form_tags.dtype.kind != "u"
        or lexicon.vector_scales.dtype != np.float32
        or lexicon.form_tags.max() >= tags
        or len(lexicon.own_classes) != tags
        or max(map(len, lexicon.own_classes)) > WORD_CLASSES - CASES
    ):
        raise ValueError("its files do not belong together")
