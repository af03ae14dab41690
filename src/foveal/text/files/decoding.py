"""Bytes to text."""

import codecs
import math
import re

from foveal.errors import InputError

# What English is saved in. Left to choose among all code pages, the library takes a sparse
# Windows-1252 text for Central European, and a short UTF-8 one for Chinese.
_USUAL_ENCODINGS = ["ascii", "utf_8", "utf_16", "utf_32", "cp1252"]
_CONTROLS = re.compile("[\x01-\x08\x0e-\x19\x1c-\x1f]")
_SAMPLE = 4096


def check_encoding(encoding: str) -> str:
    """Python's name for the encoding that a user typed."""
    try:
        return codecs.lookup(encoding).name.removesuffix("-sig")
    except LookupError:
        raise InputError(
            f"unknown encoding {encoding!r}; use a name such as utf-8, cp1252 or mac-roman"
        ) from None


def decode(data: bytes, encoding: str | None = None) -> str:
    """`data` as text, without its byte-order mark and with its line ends as they are.

    Without `encoding`: Unicode with a byte-order mark, UTF-8 or Windows-1252. Raises `InputError`
    for binary data. The message names no file, so callers put the name before it.
    """
    from charset_normalizer import from_bytes

    match = from_bytes(
        data,
        cp_isolation=[check_encoding(encoding)] if encoding else _USUAL_ENCODINGS,
        preemptive_behaviour=False,  # a text about "charset=latin-1" need not be in it
        # Validity alone decides: weighing how messy a sample looks rejects tables and markup.
        steps=1,
        chunk_size=1,
        threshold=math.inf,
    ).best()
    if match is None and encoding:
        raise InputError(f"is not {encoding} text; name the right encoding with --encoding")
    text = "" if match is None else str(match)
    sample = text[:_SAMPLE]
    if match is None or "\0" in text or len(_CONTROLS.findall(sample)) > 2 + len(sample) / 50:
        raise InputError("is binary, or text in an unusual encoding (name it with --encoding)")
    return text.removeprefix("\ufeff")
