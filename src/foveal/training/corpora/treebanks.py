"""Penn-style treebanks, as files, folders or zip archives, cleaned for training."""

import re
import zipfile
import zlib
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path, PurePosixPath

from foveal.errors import InputError
from foveal.parsing.transitions import MAX_UNARY_CHAIN
from foveal.parsing.trees import ROOT, Tree, read_trees
from foveal.text.files import MAX_FILE_BYTES, decode
from foveal.text.tables import open_bytes
from foveal.training.corpora.files import corpus_file, files_under

SUFFIXES = (".mrg", ".ptb", ".tree", ".trees", ".parse", ".penn", ".psd", ".txt")
# Empty elements, and transcribers' marks of speaker turns and sentence units.
_UNSPOKEN = frozenset({"-NONE-", "CODE", "SU"})
_ROOTS = frozenset({ROOT, "TOP", "S1"})
_ANNOTATION = re.compile(r"(?<=.)[-=|^].*")
_SAME_TAGS = {"-LSB-": "-LRB-", "-RSB-": "-RRB-", "-LCB-": "-LRB-", "-RCB-": "-RRB-"}


def clean(tree: Tree) -> Tree | None:
    """A tree without its root, empty elements and function tags; None if it has no word.

    A phrase whose only child has its own label is dropped, and so are the upper phrases of an
    overlong unary chain. Several trees under one root are joined under X.
    """
    cleaned, _ = _clean(tree)
    while cleaned is not None and cleaned.label in _ROOTS and cleaned.children:
        cleaned = Tree("X", cleaned.children) if cleaned.children[1:] else cleaned.children[0]
    return cleaned


def _clean(tree: Tree) -> tuple[Tree | None, int]:
    """The cleaned tree, and the length of the unary chain at its top."""
    label = tree.label if tree.label.startswith("-") else _ANNOTATION.sub("", tree.label)
    if label in _UNSPOKEN:
        return None, 0
    if tree.word is not None:
        return Tree(_SAME_TAGS.get(label, label), (), tree.word), 0
    kept = [(child, chain) for child, chain in map(_clean, tree.children) if child is not None]
    if len(kept) != 1:
        return Tree(label, tuple(child for child, _ in kept)) if kept else None, 0
    child, chain = kept[0]
    if (child.label == label and child.children) or chain == MAX_UNARY_CHAIN:
        return child, chain
    return Tree(label, (child,)), chain + 1


def read_treebank(path: Path, wanted: Callable[[str], bool] = lambda stem: True) -> list[Tree]:
    """The cleaned trees of a file, or of the files in a folder or zip whose stem is `wanted`."""
    trees: list[Tree] = []
    for name, data in _files(path, wanted):
        if len(data) > MAX_FILE_BYTES:
            raise InputError(f"{name} is over {MAX_FILE_BYTES // 10**6} MB; split it")
        try:
            text = decode(data)
        except InputError as error:
            raise InputError(f"{name} is binary or in an unusual encoding; use UTF-8") from error
        trees.extend(filter(None, map(clean, read_trees(text, name))))
    if not trees:
        raise InputError(f"{path} holds no trees (in a folder, names end in {' '.join(SUFFIXES)})")
    return trees


def _files(path: Path, wanted: Callable[[str], bool]) -> Iterator[tuple[str, bytes]]:
    def holds_trees(name: str) -> bool:
        file = PurePosixPath(name.removesuffix(".gz"))
        about = file.name.lower().startswith((".", "readme", "licen"))
        return file.suffix.lower() in SUFFIXES and not about and wanted(file.stem)

    if path.is_dir():
        for file in files_under(path):
            if holds_trees(file.name) or file.suffix.lower() == ".zip":
                yield from _files(file, wanted)
    elif path.suffix.lower() == ".zip":
        try:
            with zipfile.ZipFile(path) as archive:
                for name in sorted(filter(holds_trees, archive.namelist())):
                    with archive.open(name) as member:
                        yield f"{path}:{name}", member.read(MAX_FILE_BYTES + 1)
        except (zipfile.BadZipFile, zlib.error, RuntimeError, EOFError) as error:
            raise InputError(f"{path} cannot be unzipped ({error})") from error
    else:
        with open_bytes(path) as stream:
            yield str(path), stream.read(MAX_FILE_BYTES + 1)


def gum(data: Path, split: str) -> list[Tree]:
    """GUM's own "train", "dev" or "test" documents."""
    listing = corpus_file(data, "treebanks/gum/splits.md").read_text(encoding="utf-8")
    sections = {part.split()[0]: part.split() for part in listing.split("\n## ")}
    names = set(sections.get(split, ()))
    return read_treebank(corpus_file(data, "treebanks/gum/const.zip"), names.__contains__)


@dataclass(frozen=True)
class Treebanks:
    """What a grammar is fitted to.

    The grammar takes its symbols and words from `main`, and follows the conventions of the first
    of them. `support` is text of another kind, of which only the structure is learned from.
    """

    main: list[list[Tree]]
    support: list[list[Tree]]
    dev: list[Tree]
    names: list[str]  # of `main`, then of `support`


def read_treebanks(main: Sequence[Path], support: Sequence[Path], dev: Path | None) -> Treebanks:
    """A user's treebanks. The `main` files count as one treebank, as they share conventions."""
    return Treebanks(
        [[tree for path in main for tree in read_treebank(path)]],
        [read_treebank(path) for path in support],
        read_treebank(dev) if dev else [],
        [" ".join(path.name for path in main), *(path.name for path in support)],
    )


def shipped_treebanks(data: Path) -> Treebanks:
    """The recipe of the shipped grammar: GUM and MASC, supported by CRAFT."""
    masc = read_treebank(corpus_file(data, "treebanks/masc/ptb.zip"))
    craft = read_treebank(corpus_file(data, "treebanks/craft/penn.zip"))
    names = [
        "GUM train (Zeldes 2017; annotations CC BY 4.0, texts CC BY and CC BY-SA 3.0)",
        "MASC (Ide et al. 2010; CC BY 3.0 US)",
        "CRAFT (Verspoor et al. 2012; CC BY 3.0), for structure only",
    ]
    return Treebanks([gum(data, "train"), masc], [craft], gum(data, "dev"), names)
