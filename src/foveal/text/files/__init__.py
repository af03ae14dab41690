"""Files to prose: plain text, Markdown, reStructuredText, HTML, Word and PDF.

Each format has a module with `read(source) -> Prose`, imported only when such a file is met.
"""

from foveal.text.files.decoding import decode
from foveal.text.files.folders import find_documents
from foveal.text.files.limits import MAX_FILE_BYTES
from foveal.text.files.prose import Prose
from foveal.text.files.reading import prose_of, read_prose, read_text

__all__ = [
    "MAX_FILE_BYTES",
    "Prose",
    "decode",
    "find_documents",
    "prose_of",
    "read_prose",
    "read_text",
]
