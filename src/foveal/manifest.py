"""Model folders: finding one by name, and reading and writing its `manifest.json`."""

import json
import zlib
from collections.abc import Callable, Hashable, Iterator
from contextlib import contextmanager
from functools import cache, lru_cache
from os import PathLike
from pathlib import Path
from textwrap import shorten
from typing import Any, TypeVar, cast

from foveal.errors import InputError

SHIPPED = Path(__file__).parent / "models"
MANIFEST = "manifest.json"
_SHIPPED_FOLDERS = frozenset(SHIPPED.iterdir())
_WEIGHTS = (".onnx", ".safetensors", ".gz")  # not text files, whose line ends Git may change

Loaded = TypeVar("Loaded")


def find_model(model: str | PathLike[str], **shipped: str) -> Path:
    """The folder of a model. `shipped` maps the names that users may give to shipped folders."""
    if isinstance(model, str) and model in shipped:
        return _shipped(shipped[model])
    if not (Path(model) / MANIFEST).is_file():
        choices = "".join(f"{name!r} or " for name in shipped)
        raise InputError(f"{model} is not a model: give {choices}a folder with a {MANIFEST}")
    return Path(model)


@cache
def _shipped(name: str) -> Path:
    return SHIPPED / name


@contextmanager
def reading_model(folder: Path) -> Iterator[None]:
    """Report whatever goes wrong inside as damage to `folder`.

    ONNX Runtime, tokenizers and safetensors share no error class narrower than `Exception`.
    """
    try:
        yield
    except InputError:
        raise
    except Exception as error:
        cause = shorten(f"{type(error).__name__}: {error}", 200)
        raise _damaged(folder, cause) from error


def _damaged(folder: Path, cause: str) -> InputError:
    return InputError(f"the model in {folder} is damaged ({cause}); copy it or train it again")


def load_once(load: Callable[..., Loaded], folder: Path, **options: Hashable) -> Loaded:
    """`load(folder, **options)`, kept for later calls until the folder is trained anew."""
    if folder in _SHIPPED_FOLDERS:  # asking the disk would cost a third of scoring a sentence
        return cast(Loaded, _loaded(load, folder, 0, **options))
    with reading_model(folder):
        written = (folder / MANIFEST).stat().st_mtime_ns
        return cast(Loaded, _loaded(load, folder.resolve(), written, **options))


@lru_cache(8)
def _loaded(load: Callable[..., object], folder: Path, _written: int, **options: object) -> object:
    return load(folder, **options)


def read_manifest(
    folder: Path, kind: str, newest_format: int, *, whole: bool = True
) -> dict[str, Any]:
    """The manifest of a model of this `kind`, whose format is at most `newest_format`.

    Weights with wrong bytes in them would load and give wrong scores, so their sums are checked,
    unless the folder need not be `whole`.
    """
    with reading_model(folder):
        manifest: dict[str, Any] = json.loads((folder / MANIFEST).read_bytes())
        if manifest["kind"] != kind:
            raise InputError(f"{folder} holds a {manifest['kind']} model, not a {kind} model")
        if manifest["format_version"] > newest_format:
            raise InputError(
                f"{folder} has model format {manifest['format_version']}, and this foveal reads "
                f"up to {newest_format}; upgrade foveal"
            )
        for name, checksum in manifest.get("checksums", {}).items() if whole else ():
            if not (folder / name).is_file():
                raise _damaged(folder, f"{name} is missing")
            if _checksum(folder / name) != checksum:
                raise _damaged(folder, f"{name} is not the file that {MANIFEST} describes")
    return manifest


def write_manifest(folder: Path, kind: str, format_version: int, **fields: Any) -> None:
    """Write the manifest. Call it last: it is what marks a folder as a finished model."""
    checksums = {f.name: _checksum(f) for f in sorted(folder.iterdir()) if f.suffix in _WEIGHTS}
    manifest = {"kind": kind, "format_version": format_version, **fields, "checksums": checksums}
    (folder / MANIFEST).write_text(json.dumps(manifest, indent=1) + "\n", encoding="utf-8")


def _checksum(file: Path) -> str:
    total = 0
    with file.open("rb") as content:
        while block := content.read(1 << 18):
            total = zlib.crc32(block, total)
    return f"crc32:{total:08x}"
