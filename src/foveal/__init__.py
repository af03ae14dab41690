"""How hard and how well written an English text is, from a model of readers' eye movements.

Public names load on first use, so that `import foveal` costs no model or heavy library.
"""

import os
from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from foveal import gaze as gaze
    from foveal.errors import InputError as InputError
    from foveal.parsing import parse as parse
    from foveal.parsing import parse_many as parse_many
    from foveal.quality import rate as rate
    from foveal.quality import rate_many as rate_many
    from foveal.readability.comparison import compare as compare
    from foveal.readability.paper_features import sentence_features as sentence_features
    from foveal.readability.scorer import score as score
    from foveal.readability.scorer import score_many as score_many
    from foveal.text.files import read_text as read_text

__version__ = "0.1.0"

# ONNX Runtime reports to its maker unless this is set before it loads.
os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")

_HOMES = {
    "InputError": "errors",
    "compare": "readability.comparison",
    "parse": "parsing",
    "parse_many": "parsing",
    "rate": "quality",
    "rate_many": "quality",
    "read_text": "text.files",
    "score": "readability.scorer",
    "score_many": "readability.scorer",
    "sentence_features": "readability.paper_features",
}
__all__ = [*_HOMES, "gaze"]


def __getattr__(name: str) -> Any:
    if name == "gaze":
        return import_module("foveal.gaze")
    if name in _HOMES:
        return getattr(import_module(f"foveal.{_HOMES[name]}"), name)
    raise AttributeError(f"module 'foveal' has no attribute {name!r}")


def __dir__() -> list[str]:
    return __all__
