"""The limits of a check, from `[tool.foveal]` in pyproject.toml and from the command line."""

import math
import os
import tomllib
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from foveal.errors import InputError
from foveal.manifest import MANIFEST
from foveal.readability.scales import CEFR_LEVELS
from foveal.text.files import decode

_KEYS: dict[str, tuple[tuple[type, ...], str]] = {
    "max-grade": ((int, float), "a number"),
    "max-cefr": ((str,), 'a level in quotes, such as "B2"'),
    "exclude": ((list,), "a list of patterns in quotes"),
    "sentences": ((int,), "a whole number"),
    "model": ((str,), "a name or a folder in quotes"),
    "encoding": ((str,), "a name in quotes"),
}


@dataclass(frozen=True)
class Settings:
    """`exclude` holds .gitignore patterns, which start from `root`."""

    root: Path
    max_grade: float | None = None
    max_cefr: str | None = None
    exclude: Sequence[str] = ()
    sentences: int = 3
    model: str = "default"
    encoding: str | None = None
    device: str = "cpu"


def load_settings(paths: Sequence[Path], config: Path | None = None, **options: Any) -> Settings:
    """The settings in `config` or the nearest pyproject.toml, under the `options` that are set."""
    settings = _read(config) if config else _find(paths)
    if config and settings is None:
        raise InputError(f"{config} has no [tool.foveal] table")
    settings = settings or Settings(Path.cwd())
    options["exclude"] = [*settings.exclude, *(options.get("exclude") or ())]
    settings = replace(settings, **{key: v for key, v in options.items() if v is not None})
    if settings.max_grade is None and settings.max_cefr is None:
        raise InputError(
            "there is no limit to check: give --max-grade or --max-cefr, "
            "or set max-grade under [tool.foveal] in pyproject.toml"
        )
    if settings.max_grade is not None and not math.isfinite(settings.max_grade):
        raise InputError(f"max-grade is {settings.max_grade}; give a number such as 9")
    if settings.sentences < 1:
        raise InputError(f"sentences is {settings.sentences}; give 1 or more")
    level = settings.max_cefr.upper() if settings.max_cefr is not None else None
    if level not in (None, *CEFR_LEVELS):
        raise InputError(f"max-cefr is {settings.max_cefr!r}; give one of {', '.join(CEFR_LEVELS)}")
    return replace(settings, max_cefr=level)


def absolute(path: Path) -> Path:
    """`path` from the root, without `..` and with its links as they are, as Git sees them."""
    return Path(os.path.normpath(path.absolute()))


def _find(paths: Sequence[Path]) -> Settings | None:
    """Look upwards from what the paths share, and then from the working folder."""
    shared = Path(os.path.commonpath([absolute(path) for path in paths]))
    for start in (shared, Path.cwd()):
        for folder in (start, *start.parents):
            file = folder / "pyproject.toml"
            if os.path.isfile(file) and (settings := _read(file)):  # noqa: PTH113 (never raises)
                return settings
    return None


def _read(file: Path) -> Settings | None:
    try:
        table = tomllib.loads(decode(file.read_bytes())).get("tool", {}).get("foveal")
    except (InputError, tomllib.TOMLDecodeError) as error:
        raise InputError(f"{file}: {error}") from None
    if not isinstance(table, dict):
        return None
    values = {}
    for spelling, value in table.items():
        key = spelling.replace("_", "-")
        if key not in _KEYS:
            raise InputError(f"{file}: unknown setting {spelling!r}; use {', '.join(_KEYS)}")
        kinds, wanted = _KEYS[key]
        items = value if isinstance(value, list) else []
        if type(value) not in kinds or not all(isinstance(item, str) for item in items):
            raise InputError(f"{file}: {spelling} must be {wanted}, not {value!r}")
        values[key.replace("-", "_")] = value
    root = absolute(file).parent
    if "model" in values and (root / values["model"] / MANIFEST).is_file():
        values["model"] = str(root / values["model"])
    return Settings(root, **values)
