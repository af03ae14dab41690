"""Word files, which mammoth turns into HTML."""

import io
import zipfile
from dataclasses import replace

import mammoth

from foveal.errors import InputError
from foveal.text.files import html
from foveal.text.files.limits import MAX_EXPANDED_BYTES
from foveal.text.files.prose import Prose

_CODE_PARAGRAPHS = ["Code", "Code Block", "Source Code", "HTML Preformatted", "Preformatted Text"]
_CODE_RUNS = ["Code", "Code Char", "Inline Code", "Verbatim Char", "HTML Code", "Source Text"]
_LISTINGS = ["toc ", "index ", "table of figures", "Contents "]
_STYLE_MAP = "\n".join(
    [f"p[style-name='{name}'] => pre:fresh" for name in _CODE_PARAGRAPHS]
    + [f"r[style-name='{name}'] => code" for name in _CODE_RUNS]
    + [f"p[style-name^='{name}'] => nav:fresh" for name in _LISTINGS]
    + ["br[type='page'] => br", "br[type='column'] => br"]
)
_OLD_OR_LOCKED = b"\xd0\xcf\x11\xe0"


def _check_expansion(archive: zipfile.ZipFile) -> None:
    # zipfile never reads past a member's declared size, and pictures are never opened.
    parts = archive.infolist()
    xml = sum(part.file_size for part in parts if part.filename.endswith((".xml", ".rels")))
    if max([xml, *(part.file_size for part in parts)]) > MAX_EXPANDED_BYTES:
        raise InputError(f"expands to over the limit of {MAX_EXPANDED_BYTES // 10**6} MB; split it")


def read(data: bytes) -> Prose:
    """The body, tables and notes, with tracked changes accepted; no headers or comments."""
    if data.startswith(_OLD_OR_LOCKED):
        raise InputError("has a password or is an old .doc file; save it as an unlocked .docx")
    try:
        _check_expansion(zipfile.ZipFile(io.BytesIO(data)))
        page = mammoth.convert_to_html(
            io.BytesIO(data),
            style_map=_STYLE_MAP,
            include_embedded_style_map=False,
            convert_image=lambda image: [],
        ).value
    except (InputError, RecursionError):
        raise
    except Exception as error:  # mammoth passes on whatever zipfile, expat or a missing part raise
        raise InputError("is damaged or not a Word file; open it in Word and save it") from error
    return replace(html.read(page.replace(">↑</a>", "></a>")), source=None)  # ↑ ends each note
