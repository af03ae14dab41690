"""Markdown: CommonMark, with the extensions of GitHub, MkDocs, Docusaurus, Jekyll and Hugo."""

import re
from bisect import bisect_right
from collections.abc import Callable
from functools import cache

from markdown_it import MarkdownIt
from markdown_it.rules_inline import StateInline
from markdown_it.token import Token
from mdit_py_plugins.admon import admon_plugin
from mdit_py_plugins.deflist import deflist_plugin
from mdit_py_plugins.dollarmath import dollarmath_plugin
from mdit_py_plugins.footnote import footnote_plugin
from mdit_py_plugins.myst_role import myst_role_plugin

from foveal.errors import InputError
from foveal.text.files.html import HtmlReader
from foveal.text.files.limits import MAX_NESTING
from foveal.text.files.prose import Prose, ProseBuilder, line_starts
from foveal.text.files.site_markup import FRONT_MATTER, TEMPLATE_TAG, blank_out

# Markup that the parser would take for text.
_EXTENSIONS = re.compile(
    r"\{%-? *(highlight|comment)\b(?s:.{0,10000}?)\{%-? *end\1 *-?%\}"  # Liquid's code blocks
    r"|^[ \t]*(?::::+.*|\[TOC\]|(?:import|export) .*(?:from ['\"].*['\"]|[;{]))[ \t]*$"
    r"|(?<=> )\[![A-Z]+\]$",  # GitHub's alerts
    re.MULTILINE,
)
_INLINE_NESTING = 10  # each open bracket is searched this deep; past it, markup stays text
_TAB = re.compile(r'^([ \t]*)===(?=\+? +")', re.MULTILINE)  # laid out like an admonition
_INLINE_MARKUP = re.compile(
    TEMPLATE_TAG.pattern + r"|\{:? ?[#.][\w-][^{}\n]*\}"  # attribute lists
    r"|(?<!\w):[a-z][a-z_-]+:(?!\w)"  # emoji
    r"|\A\[[ xX]\](?= )"  # a task's box
    r"|\[\^[^\s\[\]]+\]"  # a footnote's mark
)


def _mark_position(state: StateInline, silent: bool) -> bool:
    """An inline rule that notes each token's offset, which markdown-it does not keep."""
    if silent:
        return False
    if markup := _INLINE_MARKUP.match(state.src, state.pos, state.posMax):
        state.push("code_inline", "", 0)
        state.pos = markup.end()
        return True
    if state.src[state.pos] != "\n":  # the rule for line ends looks at the pending text
        state.push("position", "", 0).meta = {"offset": state.pos}
    return False


@cache
def _parser(max_nesting: int) -> MarkdownIt:
    parser = (
        MarkdownIt("commonmark", {"maxNesting": max_nesting})
        .enable(["table", "strikethrough"])
        .use(admon_plugin)
        .use(deflist_plugin)
        .use(dollarmath_plugin, allow_space=False, allow_digits=False, allow_blank_lines=False)
        .use(footnote_plugin, inline=False, move_to_end=False)
        .use(myst_role_plugin)
    )
    parser.inline.ruler.before("text", "position", _mark_position)
    parser.disable("footnote_ref")  # its search is quadratic; _INLINE_MARKUP covers it
    parser.disable("inline")  # blocks are parsed one at a time below, which keeps memory low
    return parser


class _Source:
    """Finds the content of block tokens in the source, from which markers and indents are cut."""

    def __init__(self, text: str) -> None:
        self._text = text
        self._starts = [*line_starts(text), len(text)]
        self._cursor = 0  # past the last cell, where several share a line

    def origins(self, content: str, first_line: int) -> Callable[[int], int]:
        """A function from offsets of `content` to offsets of the source."""
        starts, shifts = line_starts(content), []
        lines = zip(starts, content.split("\n"), strict=True)
        for number, (start, line) in enumerate(lines, first_line):
            number = min(number, len(self._starts) - 2)
            bare = line.lstrip()
            left = max(self._starts[number], self._cursor)
            found = self._text.find(bare, left, self._starts[number + 1])
            shifts.append(max(found, left) - start - (len(line) - len(bare)))
            if bare and found >= 0:
                self._cursor = found + len(bare)
        return lambda offset: offset + shifts[bisect_right(starts, offset) - 1]


def _read_inline(
    tokens: list[Token], origin_of: Callable[[int], int], builder: ProseBuilder
) -> None:
    html = None  # its own reader, so that an element left open hides no later paragraph
    offset, in_address = 0, False
    for token in tokens:
        if token.markup == "autolink":  # its text is its target
            in_address = token.type == "link_open"
            builder.omit()
        elif token.type == "position":
            offset = token.meta["offset"]
        elif token.type == "html_inline":
            html = html or HtmlReader(builder)
            html.read(token.content)
        elif in_address or (html and not html.in_prose):
            continue
        elif token.type in ("text", "text_special"):
            builder.add(token.content, origin_of(offset))
        elif token.type == "softbreak":
            builder.add(" ")
        elif token.type == "hardbreak":
            builder.end_line()
        elif token.type in ("code_inline", "math_inline", "myst_role"):
            builder.omit()


def read(source: str) -> Prose:
    """The prose of a Markdown file, without front matter, code, formulas and link targets."""
    text = _TAB.sub(r"\1!!!", blank_out(source, FRONT_MATTER, _EXTENSIONS))
    inline, places, builder = _parser(_INLINE_NESTING), _Source(text), ProseBuilder()
    html = HtmlReader(builder)
    references: dict[str, object] = {}
    line, opener = 0, ""
    for token in _parser(MAX_NESTING).parse(text, references):
        if token.level >= MAX_NESTING - 1:  # past it, markdown-it drops the rest in silence
            raise InputError(f"has blocks nested over {MAX_NESTING} deep, which is the limit")
        line = token.map[0] if token.map else line
        if token.type == "html_block":
            html.read(token.content, places.origins(token.content, line))
        elif token.type == "inline" and html.in_prose and opener != "admonition_title_open":
            # The parser has taken the escapes from a cell's pipes, which shifts what follows.
            in_cell = opener in ("td_open", "th_open")
            content = token.content.replace("|", "\\|") if in_cell else token.content
            children = inline.inline.parse(content, inline, references, [])
            _read_inline(children, places.origins(content, line), builder)
        opener = token.type
        builder.in_heading = opener == "heading_open"
        builder.end_block()
    return builder.finish(source)
