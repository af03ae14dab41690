"""Writing a file so that it is whole or not there."""

import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryDirectory


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """A draft to write to. It takes the place of `path` if the block ends without an error."""
    try:
        with suppress(FileExistsError):  # then it is a file, as the next line reports
            path.parent.mkdir(parents=True, exist_ok=True)
        with TemporaryDirectory(dir=path.parent, prefix=".foveal-") as folder:
            draft = Path(folder, path.name)
            yield draft
            publish(draft, path)
    except OSError as error:  # the user knows the file by its own name, not the draft's
        raise OSError(error.errno, error.strerror or str(error), str(path)) from error


def publish(draft: Path, path: Path) -> None:
    """Put a finished `draft` in the place of `path`, once it is on disk."""
    with draft.open("r+b") as file:
        os.fsync(file.fileno())
    if path.exists():
        shutil.copymode(path, draft)  # a private file stays private
    draft.replace(path)
