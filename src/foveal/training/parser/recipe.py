"""From treebanks to a finished model folder: fit, score on development trees, write the card."""

from collections.abc import Callable
from dataclasses import asdict
from pathlib import Path

from foveal.errors import InputError
from foveal.manifest import MANIFEST, read_manifest
from foveal.parsing import Parser
from foveal.parsing.grammar import FORMAT_VERSION, KIND, save_grammar
from foveal.training.corpora.treebanks import Treebanks
from foveal.training.parser.english import PRETRAINED, english_knowledge, treebank_knowledge
from foveal.training.parser.evaluation import score_trees, sentence_of
from foveal.training.parser.fit import fit_grammar
from foveal.training.parser.learner import Settings

CARD = "card.md"
_CARD = """# Parser grammar

A generative left-corner grammar for `foveal parse --model` and `foveal.parsing.Parser`.

- **Trained on:** {sources}.
- **Words:** {words}.
- **Development trees:** {scores}.
- **Terms:** those of its sources.
- **Limits:** it reads one sentence at a time, and knows only the kinds of text in its treebanks.

The manifest has the settings of `foveal train parser`.
"""


def train_parser(
    treebanks: Treebanks, out: Path, settings: Settings, english: bool, log: Callable[[str], None]
) -> None:
    """Fit a grammar and write it to `out`. With `english`, it also knows words beyond the trees."""
    if (out / MANIFEST).exists():
        read_manifest(out, KIND, FORMAT_VERSION, whole=False)  # replace no model of another kind
    elif out.is_dir() and any(out.iterdir()):
        raise InputError(f"{out} is not empty and holds no grammar; choose a new folder")
    out.mkdir(parents=True, exist_ok=True)
    know = english_knowledge if english else treebank_knowledge
    grammar = fit_grammar(treebanks, settings, know, log)
    scores, summary = None, "none were given"
    if treebanks.dev:
        parses = Parser(grammar).parse_many(map(sentence_of, treebanks.dev), tokenized=True)
        found = score_trees(zip(treebanks.dev, (parse.tree for parse in parses), strict=True))
        scores = {name: round(value, 1) for name, value in found._asdict().items()}
        summary = f"bracket F1 {found.f1:.1f} and tagging {found.tagging:.1f}%"
        summary += f" on {len(treebanks.dev):,} sentences"
        log(summary)
    banks = zip(treebanks.names, [*treebanks.main, *treebanks.support], strict=True)
    sources = "; ".join(f"{name}, {len(trees):,} trees" for name, trees in banks)
    words = f"{len(grammar.lexicon.forms):,} forms from the treebanks"
    if english:
        words += f" and wordfreq (CC BY-SA 4.0), with vectors from {PRETRAINED} (Apache-2.0)"
    save_grammar(grammar, out, settings=asdict(settings), english_words=english, dev=scores)
    (out / CARD).write_text(_CARD.format(sources=sources, words=words, scores=summary), "utf-8")
