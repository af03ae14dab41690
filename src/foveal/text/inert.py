"""Keeps users' text from acting as anything but text in a terminal or a spreadsheet."""

import re

_CONTROLS = re.compile("[\x00-\x08\x0e-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")
FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r")


def for_terminal(text: str) -> str:
    """`text` on one line, with control characters shown as U+FFFD."""
    printable = _CONTROLS.sub("\ufffd", text).encode(errors="replace").decode()
    return " ".join(printable.split())


def for_spreadsheet(text: str) -> str:
    """`text`, with `'` before it if a spreadsheet would run it as a formula."""
    return f"'{text}" if text.startswith(FORMULA_STARTS) else text
