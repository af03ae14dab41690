"""A folder, as a table with one row for each document."""

from collections.abc import Iterator
from pathlib import Path

from foveal.batch.sources.base import Row, Source
from foveal.batch.tasks import Document
from foveal.batch.values import as_text
from foveal.errors import InputError
from foveal.text.files import find_documents
from foveal.text.files.reading import load_bytes


class Folder(Source):
    """Its one column is each file's path inside the folder. Workers get bytes, not paths, so that
    those of a cluster need no shared disk."""

    def __init__(self, path: Path) -> None:
        self._path = path
        self.columns = ["path"]
        self.count = sum(1 for _ in find_documents(path))

    def rows(self) -> Iterator[Row]:
        for file in find_documents(self._path):
            try:
                document = Document(load_bytes(file), name=as_text(file.name))
            except InputError as error:
                document = Document(problem=str(error).removeprefix(f"{file}: "))
            yield Row(document, [as_text(file.relative_to(self._path).as_posix())])
