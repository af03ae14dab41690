"""Aligned sentences: Coster and Kauchak's Wikipedia files, and OneStopEnglish's."""

from pathlib import Path

from foveal.errors import InputError
from foveal.text.tables import load_text
from foveal.training.corpora.graded import detokenize


def read_kauchak(normal: Path, simple: Path) -> list[tuple[str, str]]:
    """(harder, easier) sentences, line for line, from `normal.aligned` and `simple.aligned`.

    A line is an article title, a paragraph number and a tokenised sentence, between tabs; or, as
    in the first version of the corpus, the sentence alone. A pair with an empty side is dropped.
    """
    harder, easier = _kauchak_sentences(normal), _kauchak_sentences(simple)
    if len(harder) != len(easier):
        longer, shorter = (normal, simple) if len(harder) > len(easier) else (simple, normal)
        line = min(len(harder), len(easier)) + 1
        raise InputError(f"{longer}, line {line}: {shorter.name} has no line to pair with this")
    return [pair for pair in zip(harder, easier, strict=True) if all(pair)]


def _kauchak_sentences(path: Path) -> list[str]:
    rows = [line.split("\t") for line in load_text(path).rstrip("\n").split("\n")]
    width = 1 if len(rows[0]) == 1 else 3
    for line, cells in enumerate(rows, 1):
        if len(cells) != width:
            expected = "a sentence" if width == 1 else "a title, a paragraph number and a sentence"
            raise InputError(f"{path}, line {line}: expected {expected}")
    return [detokenize(cells[-1].strip()) for cells in rows]


def read_onestop_english(path: Path) -> list[tuple[str, str]]:
    """(harder, easier) sentences from a file of `Sentence-Aligned`, such as `ADV-ELE.txt`."""
    pairs, block = [], []
    for number, line in enumerate([*load_text(path).split("\n"), "***"], 1):
        if not (line := line.strip()):
            continue
        if set(line) != {"*"}:
            block.append((number, line))
        elif block:
            if len(block) != 2:
                raise InputError(
                    f"{path}, line {block[0][0]}: expected 2 sentences before the next line of "
                    f"asterisks, and found {len(block)}"
                )
            (_, first), (_, second) = block
            pairs.append(
                (second, first) if path.name.upper().startswith("ELE") else (first, second)
            )
            block = []
    if not pairs:
        raise InputError(f"{path} holds no sentence pairs")
    return pairs
