"""What the commands print in the same way: notes, errors, JSON lines and CSV."""

import csv
import json
import sys
from collections.abc import Iterable, Mapping
from itertools import islice
from types import GeneratorType
from typing import Any

from foveal.text.inert import for_spreadsheet, for_terminal

_JSON_ITEMS = 1000
_json = json.JSONEncoder(allow_nan=False).encode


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
    """Print one JSON object a line. A generator among the values is a list, printed in parts."""
    for row in rows:
        lists = {key: value for key, value in row.items() if isinstance(value, GeneratorType)}
        sys.stdout.write(_json({k: v for k, v in row.items() if k not in lists})[:-1])
        for key, items in lists.items():
            sys.stdout.write(f", {_json(key)}: [")
            separator = ""
            while part := list(islice(items, _JSON_ITEMS)):
                sys.stdout.write(separator + _json(part)[1:-1])
                separator = ", "
            sys.stdout.write("]")
        sys.stdout.write("}\n")


def print_csv(rows: Iterable[Mapping[str, Any]]) -> None:
    """Print flat rows as CSV, under a header taken from the first."""
    writer = csv.writer(sys.stdout, lineterminator="\n")
    for number, row in enumerate(rows):
        if number == 0:
            writer.writerow(row)
        writer.writerow(for_spreadsheet(v) if isinstance(v, str) else v for v in row.values())
