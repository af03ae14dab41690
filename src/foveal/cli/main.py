"""The entry point: loads the commands, and turns the user's faults into one line and exit 2."""

import pkgutil
import sys
from importlib import import_module
from typing import Annotated

import typer

from foveal import __version__
from foveal.cli import commands
from foveal.cli.app import app
from foveal.cli.output import print_error
from foveal.errors import InputError, MissingExtraError

for _module in pkgutil.iter_modules(commands.__path__):
    import_module(f"{commands.__name__}.{_module.name}")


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
    try:
        app(arguments, prog_name="foveal")
    except (InputError, MissingExtraError, OSError) as error:
        print_error(error)
        sys.exit(2)
