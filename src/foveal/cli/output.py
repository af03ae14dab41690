"""What the commands print in the same way: notes, errors, JSON lines and CSV."""

import csv
import json
import sys
from collections.abc import Iterable, Mapping
from typing import Any

from foveal.text.inert import for_spreadsheet, for_terminal


def print_note(note: str) -> None:
    """Print one line on standard error."""
    print(for_terminal(note), file=sys.stderr, flush=True)


def print_error(error: Exception) -> None:
    """Print a fault as one line on standard error."""
    if isinstance(error, OSError) and error.filename is not None:
        message = f"{error.filename}: {error.strerror}"
    else:
        message = getattr(error, "strerror", None) or str(error)
    print_note(f"foveal: {message}")


def print_json_lines(rows: Iterable[Mapping[str, Any]]) -> None:
    """Print one JSON object a line."""
    for row in rows:
        print(json.dumps(row, allow_nan=False))


def print_csv(rows: Iterable[Mapping[str, Any]]) -> None:
    """Print flat rows as CSV, under a header taken from the first."""
    writer = csv.writer(sys.stdout, lineterminator="\n")
    for number, row in enumerate(rows):
        if number == 0:
            writer.writerow(row)
        writer.writerow(for_spreadsheet(v) if isinstance(v, str) else v for v in row.values())
