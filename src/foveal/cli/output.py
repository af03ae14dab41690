"""What the commands print in the same way: errors, JSON lines and CSV."""

import csv
import json
import sys
from collections.abc import Iterable, Mapping
from typing import Any

from foveal.text.inert import for_spreadsheet, for_terminal


def print_error(error: Exception) -> None:
    """Print a fault as one line on standard error."""
    if isinstance(error, OSError) and error.filename is not None:
        message = f"{error.filename}: {error.strerror}"
    else:
        message = str(error)
    print(f"foveal: {for_terminal(message)}", file=sys.stderr)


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
