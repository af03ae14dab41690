"""Faults that the user can mend. The command prints them as one line, without a traceback."""

from importlib.util import find_spec


class InputError(ValueError):
    """A file, text, option or model folder cannot be used. The message says why and what to do."""


class MissingExtraError(ImportError):
    """An optional part of foveal is not installed. The message gives the command."""


def require_extra(extra: str, *modules: str) -> None:
    """Raise `MissingExtraError` unless the top-level `modules` of this extra are installed."""
    missing = [module for module in modules if find_spec(module) is None]
    if missing:
        raise MissingExtraError(
            f"this needs {', '.join(missing)}; in the foveal folder, run: pip install '.[{extra}]'"
        )
