"""The unit of work, and the one piece of code that scores it, wherever it runs."""

import hashlib
import json
from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

from foveal import __version__
from foveal.errors import InputError
from foveal.readability.results import DOCUMENT_FIELDS
from foveal.readability.scorer import Scorer, model_folder
from foveal.text.files import prose_of
from foveal.text.files.limits import MAX_CHARACTERS

# About half a second of work: little is lost to a kill, and workers finish close together.
_TASK_BYTES = 32_000
_TASK_DOCUMENTS = 256

Scores = list[Any]  # one value for each of DOCUMENT_FIELDS


class Document(NamedTuple):
    """A row's text in UTF-8, or a file's bytes and `name`, or the `problem` that left it empty."""

    data: bytes = b""
    name: str = ""
    problem: str = ""

    @classmethod
    def of_cell(cls, cell: object) -> "Document":
        """The document in a table's text column."""
        if cell is None or isinstance(cell, str):
            return cls((cell or "").encode(errors="replace"))
        if isinstance(cell, bytes):
            return cls(cell, name="text.txt")
        return cls(problem="the text column holds something other than text")


class Task(NamedTuple):
    """Documents that are scored together. `key` is a digest of them and of the model."""

    key: bytes
    documents: list[Document]


class Settings(NamedTuple):
    """How documents are read and scored."""

    model: str
    encoding: str | None
    device: str

    def fingerprint(self) -> bytes:
        """A digest of all that scores depend on, other than the documents."""
        facts = __version__, DOCUMENT_FIELDS, self.encoding, self.device
        digest = hashlib.sha256(ascii(facts).encode())
        for file in sorted(model_folder(self.model).iterdir()):
            if file.suffix in (".json", ".onnx", ".safetensors"):
                with file.open("rb") as content:
                    digest.update(hashlib.file_digest(content, "sha256").digest())
        return digest.digest()


def split_into_tasks(documents: Iterable[Document], salt: bytes) -> Iterator[Task]:
    """Group documents, in order. The same documents and `salt` always give the same tasks."""
    group: list[Document] = []
    digest, size = hashlib.sha256(salt), 0
    for document in documents:
        group.append(document)
        size += len(document.data)
        digest.update(ascii((len(document.data), document.name, document.problem)).encode())
        digest.update(document.data)
        if size >= _TASK_BYTES or len(group) == _TASK_DOCUMENTS:
            yield Task(digest.digest(), group)
            group, digest, size = [], hashlib.sha256(salt), 0
    if group:
        yield Task(digest.digest(), group)


class TaskScorer:
    """One model on one thread."""

    def __init__(self, settings: Settings) -> None:
        self._scorer = Scorer(settings.model, threads=1, device=settings.device)
        self._encoding = settings.encoding

    def __call__(self, documents: list[Document]) -> str:
        """The `Scores` of each document, as a JSON array."""
        texts, problems = zip(*map(self._read, documents), strict=True)
        rows = []
        for result, problem in zip(self._scorer.score_many(texts), problems, strict=True):
            scores = result.summary() | {"unscored": problem or result.unscored}
            rows.append([scores[name] for name in DOCUMENT_FIELDS])
        return json.dumps(rows, allow_nan=False, separators=(",", ":"))

    def _read(self, document: Document) -> tuple[str, str]:
        """A document's text, and the reason if there is none."""
        if document.name:
            try:
                return prose_of(document.data, document.name, self._encoding).text, ""
            except InputError as error:
                return "", str(error).removeprefix(f"{document.name}: ")
        text = document.data.decode()
        if len(text) > MAX_CHARACTERS:
            return "", f"the text is over the limit of {MAX_CHARACTERS:,} characters"
        return text, document.problem
