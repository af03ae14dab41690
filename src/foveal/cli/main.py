"""Loads the commands, and turns the user's faults into one line and exit 2."""

import io
import os
import sys
from importlib import import_module
from pathlib import Path
from typing import Annotated, TextIO

import typer

from foveal import __version__
from foveal.cli.app import app
from foveal.cli.output import print_error
from foveal.errors import InputError, MissingExtraError

# In the order that --help lists them.
_COMMANDS = (
    "score rate report serve check batch parse features gaze "
    "train_readability train_quality train_parser study_readability study_quality"
)
for _module in _COMMANDS.split():
    import_module(f"foveal.cli.commands.{_module}")


def _print_version(wanted: bool) -> None:
    if wanted:
        print(f"foveal {__version__}")
        raise typer.Exit


@app.callback()
def _options(
    version: Annotated[
        bool, typer.Option("--version", callback=_print_version, help="Show the version.")
    ] = False,
) -> None:
    """Hold the options that come before a command."""


def main(arguments: list[str] | None = None) -> None:
    """Run the command line, and exit with its status."""
    # A closed stream is None, and `print(file=None)` would mix errors into the output.
    sys.stdout, sys.stderr = sys.stdout or _nowhere(), sys.stderr or _nowhere()
    if isinstance(sys.stdout, io.TextIOWrapper):  # on Windows, a pipe is not UTF-8 by default
        sys.stdout.reconfigure(encoding="utf-8", errors="backslashreplace")
    try:
        try:
            app(arguments, prog_name="foveal")
        finally:
            _flush()
    except BrokenPipeError:  # as after `| head`; Typer too ends quietly with 1
        sys.exit(1)
    except MemoryError:
        print_error(InputError("out of memory; split the input"))
        sys.exit(2)
    except (InputError, MissingExtraError, OSError) as error:
        print_error(error)
        sys.exit(2)


def _nowhere() -> TextIO:
    return Path(os.devnull).open("w", encoding="utf-8", errors="replace")


def _flush() -> None:
    """Meet a full disk or a closed pipe here, and not again as Python exits."""
    try:
        sys.stdout.flush()
    except OSError:
        sys.stdout = _nowhere()
        raise
