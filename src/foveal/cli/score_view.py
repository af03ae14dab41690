"""Scores and comparisons as people read them in a terminal."""

from collections.abc import Iterable
from itertools import islice
from textwrap import shorten

from rich.console import Console
from rich.padding import Padding
from rich.table import Table
from rich.text import Text

from foveal.cli.score_rows import Row
from foveal.readability.comparison import Comparison
from foveal.readability.results import Document, Sentence
from foveal.text.inert import for_terminal
from foveal.text.phrases import duration

_SENTENCES = 3
_WORDS = 8
_CHANGES = 5
_SENTENCE_CHARACTERS = 320
_ROWS_PER_TABLE = 500
_WIDEST_COLUMN = 60
_LEVEL_STYLES = {"A": "bold green", "B": "bold yellow", "C": "bold red"}
_COLUMNS = {
    "document": {
        "file": "File",
        "grade": "Grade",
        "cefr": "CEFR",
        "word_count": "Words",
        "native_seconds": "Native s",
        "learner_seconds": "Learner s",
        "unscored": "No score",
    },
    "sentence": {"file": "File", "cefr": "CEFR", "learner_seconds": "Learner s", "text": "Text"},
    "word": {
        "file": "File",
        "text": "Word",
        "native_total_ms": "Native ms",
        "learner_total_ms": "Learner ms",
        "reasons": "Why",
    },
}


def _console() -> Console:
    return Console(markup=False, emoji=False, highlight=False)


def _is_time(heading: str) -> bool:
    return heading.endswith((" s", " ms"))


def _table(*headings: str) -> Table:
    table = Table(box=None, show_header=any(headings), header_style="dim", pad_edge=False)
    for heading in headings:
        table.add_column(heading, justify="right" if _is_time(heading) else "left", overflow="fold")
    return table


def _section(console: Console, title: str, table: Table) -> None:
    console.print(Text(f"\n{title}", "bold"))
    console.print(Padding(table, (0, 0, 0, 2), expand=False))


def _level(cefr: str) -> Text:
    return Text(cefr, _LEVEL_STYLES[cefr[0]])


def _facts(document: Document) -> dict[str, Text]:
    """The headline figures of a scored document, by label."""
    scores = document.summary()
    low, high = scores["grade_interval"]
    college = ", college" if scores["grade"] >= 13 else ""
    facts = {
        "Grade": Text.assemble(
            (f"{scores['grade']}{college}", "bold"), (f" (80% sure: {low} to {high})", "dim")
        ),
        "CEFR": Text.assemble(_level(scores["cefr"]), (f" ({scores['cefr_value']:.1f})", "dim")),
    }
    for readers in ("native", "learner"):
        seconds = scores[f"{readers}_seconds"]
        pace = f" ({60 * document.word_count / max(seconds, 0.01):.0f} words/min)"
        facts[f"{readers.title()} reader"] = Text.assemble(duration(seconds), (pace, "dim"))
    return facts | {
        "Words, sentences": Text(f"{document.word_count:,}, {document.sentence_count:,}"),
        "Flesch-Kincaid": Text(f"{scores['flesch_kincaid_grade']:.1f}"),
        "Flesch Reading Ease": Text(f"{scores['flesch_reading_ease']:.0f}"),
    }


def _quoted(sentences: list[Sentence], slow: Iterable[str] = ()) -> Text:
    whole = for_terminal(" ".join(sentence.text for sentence in sentences)[:2000])
    text = Text(shorten(whole, _SENTENCE_CHARACTERS, placeholder=" ..."))
    text.highlight_words(slow, "underline")
    return text


def show_documents(scored: Iterable[tuple[str, Document]]) -> None:
    """Each document's level and time, its hardest sentences and its slowest words."""
    console = _console()
    for name, document in scored:
        if document.unscored:
            console.print(f"\n{for_terminal(name)}: no score: {document.unscored}")
            continue
        table = _table("", "")
        for label, value in _facts(document).items():
            table.add_row(label, value)
        _section(console, for_terminal(name), table)

        slowest = document.slowest_words(_WORDS)
        if document.sentence_count > 1:
            table = _table("", "")
            for sentence in document.hardest_sentences(
                min(_SENTENCES, document.sentence_count - 1)
            ):
                slow = [word.text for word in slowest if len(word.text) > 3]
                table.add_row(_level(sentence.cefr), _quoted([sentence], slow))
            _section(console, "Hardest sentences", table)
        if slowest:
            table = _table("Word", "Native ms", "Learner ms", "Why")
            for word in slowest:
                times = (f"{gaze.total_ms:.0f}" for gaze in (word.native, word.learner))
                table.add_row(for_terminal(word.text[:40]), *times, ", ".join(word.reasons))
            _section(console, "Slowest words", table)


def show_rows(rows: Iterable[Row], unit: str) -> None:
    """The main columns of flat rows. A Rich table would take twenty times as long."""
    columns, remaining = _COLUMNS[unit], iter(rows)
    while part := list(islice(remaining, _ROWS_PER_TABLE)):
        padded = []
        for key, heading in columns.items():
            cells = [heading, *("" if r[key] is None else for_terminal(str(r[key])) for r in part)]
            width = min(max(map(len, cells)), _WIDEST_COLUMN)
            pad = str.rjust if _is_time(heading) else str.ljust
            padded.append([pad(cell, width) for cell in cells])
        print("\n".join("  ".join(line).rstrip() for line in zip(*padded, strict=True)))


def show_comparison(first_name: str, second_name: str, comparison: Comparison) -> None:
    """The verdict, the two texts' figures side by side, and the changes that matter most."""
    console = _console()
    names = [for_terminal(first_name), for_terminal(second_name)]
    documents = [comparison.first, comparison.second]
    chance = comparison.first_is_harder
    if chance is None:
        for name, document in zip(names, documents, strict=True):
            if document.unscored:
                console.print(f"{name}: no score: {document.unscored}")
        return
    sure = min(max(chance, 1 - chance), 0.99)
    verdict = f"{names[chance < 0.5]} is harder ({sure:.0%} sure)"
    table = _table("", f"A: {names[0]}", f"B: {names[1]}")
    first, second = map(_facts, documents)
    for label in first:
        table.add_row(label, first[label], second[label])
    _section(console, verdict if sure >= 0.6 else "The two are about equally hard", table)

    largest = sorted(comparison.changes, key=lambda change: -abs(change.learner_seconds_saved))
    table = _table("", "", "")
    for change in largest[:_CHANGES]:
        for side, sentences in (("A", change.first), ("B", change.second)):
            hardest = max(sentences, key=lambda sentence: sentence.cefr_value, default=None)
            if hardest:
                shown = sentences if len(sentences) <= 3 else [hardest]
                table.add_row(side, _level(hardest.cefr), _quoted(shown))
        saved = change.learner_seconds_saved
        note = f"A learner needs {abs(saved):.1f} s {'less' if saved > 0 else 'more'} for B\n"
        table.add_row("", "", Text(note, "dim"))
    if largest:
        _section(console, "Where they differ most", table)
