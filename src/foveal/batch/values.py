"""Values of one format as another format holds them."""

import base64
import json
import math
from typing import Any


def as_json(value: object) -> str:
    """`value` as strict JSON: NaN is null, bytes are base64, and dates and decimals are text."""
    return json.dumps(_plain(value), ensure_ascii=False)


def as_text(value: object) -> str:
    """`value` for a cell of text. A list or an object becomes JSON."""
    if isinstance(value, float):
        return repr(value)
    plain = _plain(value)
    text = plain if isinstance(plain, str) else as_json(plain)
    return text.encode(errors="backslashreplace").decode()  # half of a surrogate pair


def _plain(value: object) -> Any:
    if value is None or isinstance(value, str | int):
        return value
    if isinstance(value, float):
        return value if math.isfinite(value) else None
    if isinstance(value, dict):
        return {key: _plain(each) for key, each in value.items()}
    if isinstance(value, list | tuple):
        return [_plain(each) for each in value]
    return base64.b64encode(value).decode() if isinstance(value, bytes) else str(value)
