"""The scores so far, kept on disk so that a rerun goes on where the last one stopped."""

import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from foveal.errors import InputError

FILE_NAME = "scores.sqlite"


class Checkpoint:
    """Scores by task key. A key covers the texts, the model and foveal's version, so an entry
    from another input or release is never found, and never used."""

    def __init__(self, database: sqlite3.Connection) -> None:
        self._database = database

    def get(self, key: bytes) -> str | None:
        """The scores of a task, if it is done."""
        row = self._database.execute("SELECT scores FROM tasks_1 WHERE key = ?", (key,)).fetchone()
        return row[0] if row else None

    def put(self, key: bytes, scores: str) -> None:
        """Store a task's scores, whole or not at all."""
        self._database.execute("INSERT OR IGNORE INTO tasks_1 VALUES (?, ?)", (key, scores))


@contextmanager
def open_checkpoint(folder: Path) -> Iterator[Checkpoint]:
    """The checkpoint in `folder`, locked against other runs."""
    try:
        with closing(sqlite3.connect(folder / FILE_NAME, timeout=0, isolation_level=None)) as base:
            # A write-ahead log survives a kill without waiting for the disk after each task.
            base.executescript(
                "PRAGMA locking_mode = EXCLUSIVE; PRAGMA journal_mode = WAL;"
                "PRAGMA synchronous = NORMAL; BEGIN EXCLUSIVE;"
                "CREATE TABLE IF NOT EXISTS tasks_1 (key BLOB PRIMARY KEY, scores TEXT); COMMIT;"
            )
            yield Checkpoint(base)
    except sqlite3.DatabaseError as error:
        if error.sqlite_errorcode == sqlite3.SQLITE_BUSY:
            raise InputError(f"another run is using {folder}; wait for it to end") from None
        if error.sqlite_errorcode in (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB):
            raise InputError(f"{folder} is damaged; delete it and run the command again") from None
        raise InputError(
            f"cannot write in {folder} ({error}); make room and run the command again to resume"
        ) from None
