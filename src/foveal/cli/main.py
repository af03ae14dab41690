"""The entry point: loads the commands, and turns the user's faults into one line and exit 2."""

import io
import sys
from importlib import import_module
from typing import Annotated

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
    if isinstance(sys.stdout, io.TextIOWrapper):  # on Windows, a pipe is not UTF-8 by default
        sys.stdout.reconfigure(encoding="utf-8", errors="backslashreplace")
    try:
        app(arguments, prog_name="foveal")
    except (InputError, MissingExtraError, OSError) as error:
        print_error(error)
        sys.exit(2)
