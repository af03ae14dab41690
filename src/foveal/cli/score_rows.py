"""Scores as rows: one for each document, sentence or word."""

from collections.abc import Iterable, Iterator
from itertools import islice
from typing import Any

from foveal.cli.output import print_error
from foveal.errors import InputError
from foveal.readability.results import Document

Row = dict[str, Any]


def rows_of(scored: Iterable[tuple[str, Document]], unit: str) -> Iterator[Row]:
    """The rows of named documents. Sentences are numbered from 0 within each."""
    for name, document in scored:
        if unit == "document":
            yield {"file": name} | document.summary()
            continue
        if document.unscored:
            print_error(InputError(f"{name}: no score: {document.unscored}"))
        words = document.iter_words()
        for number, sentence in enumerate(document.sentences):
            parts = [sentence] if unit == "sentence" else islice(words, len(sentence.word_texts))
            for part in parts:
                yield {"file": name, "sentence": number} | part.to_dict()


def whole(name: str, document: Document) -> Row:
    """`document.to_dict()`, with its two lists made only as they are printed."""
    return (
        {"file": name}
        | document.summary()
        | {
            "sentences": (sentence.to_dict() for sentence in document.sentences),
            "words": (word.to_dict() for word in document.iter_words()),
        }
    )


def flat(row: Row) -> Row:
    """`row` with one value in each column."""
    cells: Row = {}
    for key, value in row.items():
        if key == "grade_interval":
            cells["grade_low"], cells["grade_high"] = value or (None, None)
        elif isinstance(value, dict):
            cells |= {f"{key}_{name}": part for name, part in value.items()}
        else:
            cells[key] = " ".join(value) if isinstance(value, list) else value
    return cells
