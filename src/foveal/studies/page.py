"""A study's output: one self-contained HTML page, with its tables and figures as files beside."""

import base64
import csv
import math
from collections.abc import Sequence
from dataclasses import dataclass
from html import escape
from pathlib import Path
from typing import TYPE_CHECKING

from foveal.text.inert import for_spreadsheet

if TYPE_CHECKING:
    import matplotlib.figure

Cell = str | int | float | None

_STYLE = """
body { font: 16px/1.5 system-ui, sans-serif; color: #1c2128; background: #fff;
       max-width: 76rem; margin: 2rem auto; padding: 0 1rem; }
p, figcaption, caption { max-width: 48rem; }
h2 { margin-top: 2.5rem; border-bottom: 1px solid #d0d7de; }
a { color: #0550ae; }
figure { margin: 1.5rem 0; overflow-x: auto; }
figcaption { font-size: .9rem; color: #424a53; margin: .4rem 0; }
table { border-collapse: collapse; font-size: .9rem; font-variant-numeric: tabular-nums; }
th, td { padding: .25rem .7rem; text-align: left; vertical-align: top; }
th { border-bottom: 2px solid #57606a; vertical-align: bottom; }
tbody tr:nth-child(even) { background: #f6f8fa; }
.number { text-align: right; }
td { white-space: nowrap; }
td.prose { white-space: normal; min-width: 14rem; }
img { max-width: 100%; }
"""
_POLICY = "default-src 'none'; img-src data:; style-src 'unsafe-inline'"


@dataclass(frozen=True)
class Table:
    """Rows under a header, also saved as `<name>.csv`. None and NaN are missing values.

    The page shows floats to `decimals` places; the CSV file keeps six significant digits.
    """

    name: str
    caption: str
    columns: Sequence[str]
    rows: Sequence[Sequence[Cell]]
    decimals: int = 2


@dataclass(frozen=True)
class Figure:
    """A Matplotlib figure, also saved as `<name>.png`."""

    name: str
    caption: str
    figure: "matplotlib.figure.Figure"


@dataclass(frozen=True)
class Section:
    """A heading, then paragraphs of plain text, tables and figures in the order given."""

    heading: str
    blocks: Sequence[str | Table | Figure]


def write_page(folder: Path, title: str, sections: Sequence[Section]) -> Path:
    """Write `index.html`, and each table and figure, into `folder`. Return the page's path."""
    folder.mkdir(parents=True, exist_ok=True)
    links, body = [], []
    for number, section in enumerate(sections, 1):
        links.append(f'<li><a href="#s{number}">{escape(section.heading)}</a></li>')
        body.append(f'<h2 id="s{number}">{escape(section.heading)}</h2>')
        body.extend(_block(block, folder) for block in section.blocks)
    head = [
        '<!doctype html><html lang="en"><head><meta charset="utf-8">',
        '<meta name="viewport" content="width=device-width, initial-scale=1">',
        f'<meta http-equiv="Content-Security-Policy" content="{_POLICY}">',
        f"<title>{escape(title)}</title><style>{_STYLE}</style></head><body><main>",
        f"<h1>{escape(title)}</h1><nav><ol>{''.join(links)}</ol></nav>",
    ]
    page = folder / "index.html"
    page.write_text("\n".join([*head, *body, "</main></body></html>\n"]), encoding="utf-8")
    return page


def _block(block: str | Table | Figure, folder: Path) -> str:
    if isinstance(block, str):
        return f"<p>{escape(block)}</p>"
    if isinstance(block, Table):
        _save_table(block, folder / f"{block.name}.csv")
        content = _table(block)
    else:
        path = folder / f"{block.name}.png"
        block.figure.savefig(path, dpi=120, bbox_inches="tight")
        image = base64.b64encode(path.read_bytes()).decode()
        content = f'<img alt="{escape(block.caption)}" src="data:image/png;base64,{image}">'
    return f"<figure><figcaption>{escape(block.caption)}</figcaption>{content}</figure>"


def _is_missing(cell: Cell) -> bool:
    return cell is None or (isinstance(cell, float) and math.isnan(cell))


def _save_table(table: Table, path: Path) -> None:
    def stored(cell: Cell) -> Cell:
        if _is_missing(cell):
            return None
        if isinstance(cell, str):
            return for_spreadsheet(cell)
        return f"{cell:.6g}" if isinstance(cell, float) else cell

    with path.open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows(map(stored, row) for row in (table.columns, *table.rows))


def _table(table: Table) -> str:
    def shown(cell: Cell) -> str:
        if _is_missing(cell):
            return "–"
        return f"{cell:.{table.decimals}f}" if isinstance(cell, float) else escape(str(cell))

    def style(column: int) -> str:
        lengths = [len(cell) for row in table.rows if isinstance(cell := row[column], str)]
        if not lengths:
            return ' class="number"'
        return ' class="prose"' if max(lengths) > 40 else ""

    styles = list(map(style, range(len(table.columns))))

    def line(tag: str, cells: Sequence[Cell]) -> str:
        pairs = zip(styles, cells, strict=True)
        content = "".join(f"<{tag}{style}>{shown(cell)}</{tag}>" for style, cell in pairs)
        return f"<tr>{content}</tr>"

    rows = "\n".join(line("td", row) for row in table.rows)
    return f"<table><thead>{line('th', table.columns)}</thead><tbody>{rows}</tbody></table>"
