"""Model folders: finding one by name, and reading and writing its `manifest.json`."""

import json
from collections.abc import Callable, Hashable, Iterator
from contextlib import contextmanager
from functools import lru_cache
from os import PathLike
from pathlib import Path
from typing import Any, TypeVar, cast

from foveal.errors import InputError

SHIPPED = Path(__file__).parent / "models"
MANIFEST = "manifest.json"

Loaded = TypeVar("Loaded")


def find_model(model: str | PathLike[str], **shipped: str) -> Path:
    """The folder of a model. `shipped` maps the names that users may give to shipped folders."""
    if isinstance(model, str) and model in shipped:
        return SHIPPED / shipped[model]
    if not (Path(model) / MANIFEST).is_file():
        choices = "".join(f"{name!r} or " for name in shipped)
        raise InputError(f"{model} is not a model: give {choices}a folder with a {MANIFEST}")
    return Path(model)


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
        raise InputError(
            f"the model in {folder} is damaged ({error!r}); copy it or train it again"
        ) from error


def load_once(load: Callable[..., Loaded], folder: Path, **options: Hashable) -> Loaded:
    """`load(folder, **options)`, kept for later calls until the folder is trained anew."""
    with reading_model(folder):
        written = (folder / MANIFEST).stat().st_mtime_ns
        return cast(Loaded, _loaded(load, folder.resolve(), written, **options))


@lru_cache(8)
def _loaded(load: Callable[..., object], folder: Path, _written: int, **options: object) -> object:
    return load(folder, **options)


def read_manifest(folder: Path, kind: str, newest_format: int) -> dict[str, Any]:
    """The manifest of a model of this `kind`, whose format is at most `newest_format`."""
    with reading_model(folder):
        manifest: dict[str, Any] = json.loads((folder / MANIFEST).read_bytes())
        if manifest["kind"] != kind:
            raise InputError(f"{folder} holds a {manifest['kind']} model, not a {kind} model")
        if manifest["format_version"] > newest_format:
            raise InputError(
                f"{folder} has model format {manifest['format_version']}, and this foveal reads "
                f"up to {newest_format}; upgrade foveal"
            )
    return manifest


def write_manifest(folder: Path, kind: str, format_version: int, **fields: Any) -> None:
    """Write the manifest. Call it last: it is what marks a folder as a finished model."""
    manifest = {"kind": kind, "format_version": format_version, **fields}
    (folder / MANIFEST).write_text(json.dumps(manifest, indent=1) + "\n", encoding="utf-8")
