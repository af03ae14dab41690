"""Progress on standard error."""

import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from foveal.cli.output import print_note

_LOG_SECONDS = 15


@contextmanager
def progress(label: str) -> Iterator[Callable[[int, int], None]]:
    """Shows how many are done of a total: a bar in a terminal, or rare lines in a log."""
    from rich.console import Console
    from rich.progress import MofNCompleteColumn, Progress

    console, logged = Console(stderr=True), time.monotonic()
    columns = *Progress.get_default_columns(), MofNCompleteColumn()
    with Progress(
        *columns, console=console, transient=True, disable=not console.is_terminal
    ) as bar:
        task = bar.add_task(label, total=None)

        def show(done: int, total: int) -> None:
            nonlocal logged
            bar.update(task, completed=done, total=total)
            if bar.disable and time.monotonic() > logged + _LOG_SECONDS:
                print_note(f"{label}: {done:,} of {total:,}")
                logged = time.monotonic()

        yield show
