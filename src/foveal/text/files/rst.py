"""reStructuredText, as docutils parses it, with the roles and directives of Sphinx."""

import re
import textwrap
from functools import cache
from typing import Any

from docutils import frontend, nodes, utils
from docutils.parsers import rst

from foveal.errors import InputError
from foveal.text.files.prose import Prose, ProseBuilder, line_starts

_INLINE_MARKUP = (
    nodes.citation_reference,
    nodes.footnote_reference,
    nodes.literal,
    nodes.math,
    nodes.raw,
    nodes.substitution_reference,
)
_NOT_PROSE = (
    nodes.decoration,
    nodes.field_name,
    nodes.FixedTextElement,  # code, doctest and formula blocks
    nodes.label,
    nodes.option_group,
    nodes.substitution_definition,
)
# Docutils knows none of Sphinx's directives. They are taken to hold prose, except for these.
_CODE_DIRECTIVES = re.compile(
    r"code|sourcecode|.*include|toctree|autosummary|index|highlight|math|raw|doctest|test\w+"
    r"|ipython|jupyter|plot|graphviz|(di)?graph|mermaid|uml|productionlist|csv-table|console"
)
_DIRECTIVE = re.compile(r"\s*\.\. +([\w:.+-]+?) ?::[ \t]*(.*)")
_OPENS_WITH_PROSE = {"seealso", "todo"}  # the others start with a signature or a version
_ROLE = re.compile(r":([\w:.+-]+):`(.*)`", re.DOTALL)
_PROSE_ROLES = {"abbr", "dfn", "guilabel", "menuselection", "term"}
_PIECE = re.compile(r"[^\s\0]+|\s+")
_LOOK_AHEAD = 2000
_MAX_UNCLOSED = 1000  # docutils searches the rest of the paragraph for the end of each


@cache
def _settings() -> Any:
    settings = frontend.get_default_settings(rst.Parser)
    settings.file_insertion_enabled = settings.raw_enabled = False
    settings.report_level = settings.halt_level = 5  # print nothing, and stop at nothing
    settings.syntax_highlight = "none"
    settings.line_length_limit = 100_000
    return settings


def _is_left_out(node: nodes.Element) -> bool:
    return isinstance(node, _NOT_PROSE) or "contents" in node["classes"]


class _Reader:
    """Walks the tree. Docutils keeps no columns, so each word is looked up in the source."""

    def __init__(self, source: str) -> None:
        self.builder = ProseBuilder()
        self._source = source
        self._starts = line_starts(source)
        self._cursor = self._unclosed = 0

    def read(self, text: str, first_line: int) -> None:
        """Read `text`, which starts at `first_line` of the source, counted from 0."""
        document = utils.new_document("", _settings())
        document.reporter.attach_observer(self._watch)
        rst.Parser().parse(text, document)
        for number, node in enumerate(document.children):
            if not (isinstance(node, nodes.field_list) and number == 0):  # the file's metadata
                self._visit(node, first_line)

    def _watch(self, message: nodes.system_message) -> None:
        complaint = message.children[0].astext()
        if "line-length-limit" in complaint:
            raise InputError("has a line over the limit of 100,000 characters; wrap it")
        self._unclosed += "without end-string" in complaint
        if self._unclosed > _MAX_UNCLOSED:
            raise InputError(f"has over {_MAX_UNCLOSED:,} unclosed marks; is it reStructuredText?")

    def _visit(self, node: nodes.Node, first_line: int) -> None:
        if isinstance(node, nodes.Text):
            self._add(str(node).replace("\0 ", "").replace("\0\n", ""))  # \0 marks an escape
        elif isinstance(node, nodes.comment):
            self.builder.comment(node.astext())
        elif isinstance(node, nodes.system_message):
            self._read_rejected(node, first_line)
        elif isinstance(node, nodes.problematic):
            self._read_role(node.rawsource)
        elif isinstance(node, _INLINE_MARKUP):
            self.builder.omit()
            self._pass(node.rawsource)
        elif isinstance(node, nodes.Element) and not _is_left_out(node):
            self._visit_children(node, first_line)

    def _visit_children(self, node: nodes.Element, first_line: int) -> None:
        inline = isinstance(node, nodes.Inline)
        if node.line and isinstance(node, nodes.paragraph | nodes.title):
            underlined = isinstance(node.parent, nodes.section) and isinstance(node, nodes.title)
            line = min(first_line + node.line - 1 - underlined, len(self._starts) - 1)
            self._cursor = self._starts[line]
        if not inline:
            self.builder.in_heading = isinstance(node, nodes.title)
        start = self._cursor
        for child in node.children:
            self._visit(child, first_line)
        if inline:
            self._pass(node.rawsource, start)  # a link's target may repeat the words after it
        elif isinstance(node, nodes.line):
            self.builder.end_line()
        else:
            self.builder.end_block()

    def _read_role(self, markup: str) -> None:
        start = self._cursor
        if role := _ROLE.fullmatch(markup):
            label, bracket, _ = role[2].partition("<")
            if role[1] in _PROSE_ROLES or (bracket and label):
                self._pass(f":{role[1]}:")
                self._add(label.strip())
            else:
                self.builder.omit()
        self._pass(markup, start)

    def _read_rejected(self, message: nodes.system_message, first_line: int) -> None:
        """Read the prose of a directive that docutils does not know, or could not take."""
        block = message.next_node(nodes.literal_block)
        head, *rest = (block.astext() if block else "").split("\n")
        directive = _DIRECTIVE.fullmatch(head)
        if not directive or _CODE_DIRECTIVES.match(directive[1]):
            return
        body = textwrap.dedent("\n".join(rest)).split("\n")
        if directive[1] in _OPENS_WITH_PROSE:
            body.insert(0, directive[2])
        elif directive[1].startswith(("version", "deprecated")):
            body.insert(0, directive[2].partition(" ")[2])
        else:  # further signatures and options run up to the first blank line
            skipped = [*body, ""].index("")
            body = [""] * (skipped + 1) + body[skipped:]
        self.read("\n".join(body), first_line + (message.get("line") or 1) - 1)

    def _add(self, text: str) -> None:
        for piece in _PIECE.findall(text):
            origin = self._cursor if piece.isspace() else self._pass(piece)
            self.builder.add(piece, origin)

    def _pass(self, text: str, start: int | None = None) -> int:
        """Move the cursor past the words of `text`. Returns where the last of them starts."""
        at = found = self._cursor if start is None else start
        for word in text.split():
            if (index := self._source.find(word, at, at + _LOOK_AHEAD + len(word))) >= 0:
                found, at = index, index + len(word)
        self._cursor = max(self._cursor, at)
        return found


def read(source: str) -> Prose:
    """The prose of a reStructuredText file. No other file is included, and nothing is fetched."""
    reader = _Reader(source)
    reader.read(source, 0)
    return reader.builder.finish(source)
