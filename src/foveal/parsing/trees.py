"""Constituency trees, and their Penn Treebank brackets."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from foveal.errors import InputError

ROOT = "ROOT"
MAX_DEPTH = 200
BRACKET_NAMES = {
    "(": "-LRB-",
    ")": "-RRB-",
    "[": "-LSB-",
    "]": "-RSB-",
    "{": "-LCB-",
    "}": "-RCB-",
}
# Treebanks have thin spaces within words, and no-break spaces for indents.
_PIECE = re.compile(r"[()]|[^\s()]+(?:[\u2000-\u200a\u202f]+[^\s()]+)*")


@dataclass(frozen=True, slots=True, eq=False, repr=False)
class Tree:
    """A phrase with its children, or a part-of-speech tag with its word.

    `str(tree)` is Penn brackets on one line. No method recurses, so any depth is safe.
    """

    label: str
    children: tuple["Tree", ...] = ()
    word: str | None = None

    def walk(self) -> Iterator[tuple["Tree", bool]]:
        """Each node in reading order, as `(node, True)` on entry and `(node, False)` on exit."""
        stack = [(self, True)]
        while stack:
            node, entering = stack.pop()
            yield node, entering
            if entering:
                stack.append((node, False))
                stack.extend([(child, True) for child in reversed(node.children)])

    def subtrees(self) -> Iterator["Tree"]:
        """This tree and all within it, parents first."""
        return (node for node, entering in self.walk() if entering)

    def tagged_words(self) -> list[tuple[str, str]]:
        """The (word, tag) pairs, in order."""
        return [(node.word, node.label) for node in self.subtrees() if node.word is not None]

    @property
    def height(self) -> int:
        """The number of labels on the longest path from here down to a word, its tag included."""
        depth = deepest = 0
        for _, entering in self.walk():
            depth += 1 if entering else -1
            deepest = max(deepest, depth)
        return deepest

    def __str__(self) -> str:
        parts = []
        for node, entering in self.walk():
            if not entering:
                parts.append(")")
            elif node.word is None:
                parts.append(f" ({node.label}")
            else:
                word = node.word.replace("(", "-LRB-").replace(")", "-RRB-")
                parts.append(f" ({node.label} {word}")
        return "".join(parts)[1:]

    def __repr__(self) -> str:
        return f"<Tree {self}>"

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Tree) and str(self) == str(other)

    def __hash__(self) -> int:
        return hash(str(self))


def read_trees(text: str, source: str = "the text") -> Iterator[Tree]:
    """The trees of a file of Penn brackets, laid out in any way. A missing top label is `ROOT`.

    Lines between trees that start with `#` or `*` are comments. Anything else that is not a tree
    raises `InputError`, with `source` and the line.
    """
    open_nodes: list[list[str | Tree]] = []
    first_line = 0

    def fault(line: int, problem: str) -> InputError:
        return InputError(f"{source}, line {line}: {problem}")

    for line, content in enumerate(re.split(r"\r\n?|\n", text), 1):
        if not open_nodes and content.lstrip().startswith(("#", "*")):
            continue
        for piece in _PIECE.findall(content):
            if piece == "(":
                first_line = first_line if open_nodes else line
                open_nodes.append([])
                if len(open_nodes) > MAX_DEPTH:
                    raise fault(first_line, f"this tree is over {MAX_DEPTH} brackets deep")
            elif not open_nodes:
                raise fault(line, f"{piece[:40]!r} is outside any tree; check the brackets before")
            elif piece != ")":
                open_nodes[-1].append(piece if piece.isascii() else "".join(piece.split()))
            else:
                parts = open_nodes.pop()
                if open_nodes and len(parts) == 1 and isinstance(parts[0], Tree):
                    open_nodes[-1].append(parts[0])  # a quoted sentence, in its own outer bracket
                    continue
                if parts and isinstance(parts[0], Tree) and not open_nodes:
                    parts.insert(0, ROOT)
                if (tree := _node(parts)) is None:
                    raise fault(line, "expected (TAG word) or (LABEL (...) ...)")
                if open_nodes:
                    open_nodes[-1].append(tree)
                else:
                    yield tree
    if open_nodes:
        raise fault(first_line, "this tree is never closed; add the missing ')'")


def _node(parts: list[str | Tree]) -> Tree | None:
    if len(parts) < 2 or not isinstance(label := parts[0], str):
        return None
    if len(parts) == 2 and isinstance(parts[1], str):
        return Tree(label, (), parts[1])
    children = tuple(part for part in parts if isinstance(part, Tree))
    return Tree(label, children) if len(children) == len(parts) - 1 else None
