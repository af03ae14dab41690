"""HTML, alone or inside Markdown. The standard library's parser is the one that gives positions."""

import re
from collections.abc import Callable
from html import unescape
from html.parser import HTMLParser
from typing import NamedTuple

from foveal.errors import InputError
from foveal.text.files.limits import MAX_NESTING
from foveal.text.files.prose import Prose, ProseBuilder, line_starts
from foveal.text.files.site_markup import FRONT_MATTER, TEMPLATE_TAG, blank_out


def _names(names: str) -> frozenset[str]:
    return frozenset(names.split())


_HEADINGS = _names("h1 h2 h3 h4 h5 h6")
_BLOCKS = _HEADINGS | _names(
    "address article aside blockquote body caption center dd details dialog div dl dt fieldset "
    "figcaption figure footer form header hgroup hr legend li main menu nav ol "
    "p pre section summary table tbody td tfoot th thead tr ul"
)
_VOID = _names("area base br col embed hr img input link meta param source track wbr")
_CODE = _names("code kbd math samp tt var")
_NOT_PROSE = _CODE | _names(
    "audio button canvas dialog iframe menu nav noscript object pre rp rt script search select "
    "style svg template textarea title video xml"
)
# Around the page these hold the site's name, links and small print; in an article, its own text.
_MARGINS = _names("aside footer header")
_ARTICLES = _names("article main section")
_NOT_PROSE_ROLES = _names(
    "banner contentinfo dialog doc-backlink doc-noteref doc-pagebreak doc-toc menu menubar "
    "navigation search"
)
_NOT_PROSE_CLASSES = _names(
    "breadcrumb breadcrumbs cookie-banner footnote-back footnote-backref footnote-ref headerlink "
    "katex linenos menu mw-editsection nav navbar navbox navigation page-number pagenum "
    "pagination sidebar skip-link sr-only toc visually-hidden"
)
# The id of a heading or section is made from its words, so "menu" there marks no menu.
_NEVER_LABELLED = _HEADINGS | _names("html body article section")
_HIDING_STYLE = re.compile(r"display\s*:\s*none|visibility\s*:\s*hidden|mso-list\s*:\s*ignore")
# Elements whose end tag is optional: the tags that end each, and the parents that shield it.
_ENDED_BY = {
    "p": (_BLOCKS, _BLOCKS),
    "li": (_names("li"), _names("ul ol menu")),
    "dd": (_names("dd dt"), _names("dl")),
    "dt": (_names("dd dt"), _names("dl")),
    "td": (_names("td th tr"), _names("table")),
    "th": (_names("td th tr"), _names("table")),
    "tr": (_names("tr"), _names("table")),
    "option": (_names("option"), _names("select")),
    "rt": (_names("rt rp"), _names("ruby")),
    "a": (_names("a"), _BLOCKS),
}
_ENTITY_OR_TEXT = re.compile(r"&#?\w+;?|&?[^&]*")


class _Element(NamedTuple):
    tag: str
    hidden: bool = False
    in_margin: bool = False
    in_article: bool = False
    in_main: bool = False


class HtmlReader(HTMLParser):
    """Passes the text that a reader of the page would take as its prose to a builder."""

    def __init__(self, builder: ProseBuilder, keep_title: bool = False) -> None:
        super().__init__()
        self._builder = builder
        self._keep_title = keep_title
        self._open = [_Element("")]
        self._has_main = False

    @property
    def in_prose(self) -> bool:
        """Whether text at the present place counts."""
        element = self._open[-1]
        return not (element.hidden or element.in_margin) and element.in_main == self._has_main

    def read(self, fragment: str, origin_of: Callable[[int], int] = int) -> None:
        """Read a piece of HTML. `origin_of` turns its offsets into those of the source."""
        self._fragment, self._origin_of = fragment + "\n", origin_of
        self._line_starts = line_starts(fragment + "\n")
        self.reset()
        # No close(): a tag left open at the end is dropped, as in a browser, where some versions
        # of Python would take quadratic time to make text of it.
        self.feed(fragment if fragment.endswith(">") else self._fragment)

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        for ended, (enders, shields) in _ENDED_BY.items():
            if tag in enders:
                self._close(ended, shields)
        if tag in _BLOCKS:
            self._builder.end_block()
            self._builder.in_heading = tag in _HEADINGS
        elif self.in_prose and tag == "br":
            self._builder.end_line()
        elif self.in_prose and tag in _CODE:
            self._builder.omit()
        if tag in _VOID:
            return
        if len(self._open) > MAX_NESTING:
            raise InputError(f"has elements nested over {MAX_NESTING} deep, which is the limit")
        self._open.append(self._child(tag, {name: (value or "").lower() for name, value in attrs}))
        if self._open[-1].in_main and not self._open[-1].hidden and not self._has_main:
            self._has_main = True
            self._builder.restart()

    def handle_endtag(self, tag: str) -> None:
        self._close(tag, frozenset())
        if tag in _BLOCKS:
            self._builder.end_block()
            self._builder.in_heading = False

    def handle_data(self, data: str) -> None:
        if not self.in_prose:
            return
        line, column = self.getpos()
        start = self._line_starts[line - 1] + column
        end = start + 1 if data == "<" else self._fragment.find("<", start + 1)
        # Take the text from the source again, since entities and indents shift its offsets.
        for raw in self._fragment[start : end if end > 0 else None].splitlines(keepends=True):
            for piece in _ENTITY_OR_TEXT.finditer(raw):
                self._builder.add(unescape(piece[0]), self._origin_of(start + piece.start()))
            start += len(raw)

    def handle_comment(self, data: str) -> None:
        self._builder.comment(data)

    def parse_marked_section(self, i: int, report: int = 1) -> int:
        """Skip `<![...]>` as browsers do. The base class fails on the kinds it does not know."""
        end = self.rawdata.find(">", i)
        return end + 1 if end >= 0 else -1

    def _child(self, tag: str, attributes: dict[str, str]) -> _Element:
        parent = self._open[-1]
        role = attributes.get("role")
        is_main = tag == "main" or role == "main"
        labels = f"{attributes.get('class', '')} {attributes.get('id', '')}".split()
        labelled = not is_main and tag not in _NEVER_LABELLED
        hidden = (
            tag in _NOT_PROSE
            or role in _NOT_PROSE_ROLES
            or attributes.get("hidden", "until-found") != "until-found"
            or attributes.get("aria-hidden") == "true"
            or _HIDING_STYLE.search(attributes.get("style", "")) is not None
            or (tag == "a" and parent.tag == "sup")  # a footnote's number
        )
        in_margin = (
            parent.in_margin
            or (tag in _MARGINS and not parent.in_article)
            or (labelled and not _NOT_PROSE_CLASSES.isdisjoint(labels))
        )
        # A wrapper such as <div class="sidebar"> may hold the whole page, and a banner its title.
        rescued = is_main or (tag == "h1" and self._keep_title)
        return _Element(
            tag,
            hidden=parent.hidden or hidden,
            in_margin=in_margin and not rescued,
            in_article=parent.in_article or is_main or tag in _ARTICLES,
            in_main=parent.in_main or is_main,
        )

    def _close(self, tag: str, shields: frozenset[str]) -> None:
        for depth in range(len(self._open) - 1, 0, -1):
            if self._open[depth].tag == tag:
                del self._open[depth:]
                return
            if self._open[depth].tag in shields:
                return


def read(source: str) -> Prose:
    """The prose of a page: its <main> if it has one, without navigation, scripts and code."""
    builder = ProseBuilder()
    reader = HtmlReader(builder, keep_title=len(re.findall(r"<[hH]1\b", source)) == 1)
    reader.read(blank_out(source, FRONT_MATTER, TEMPLATE_TAG))
    return builder.finish(source)
