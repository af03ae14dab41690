"""Text PDFs: PDFium gives the characters, and `pdf_layout` makes paragraphs of their lines."""

import ctypes
import math
import re
import threading
from collections.abc import Iterator
from contextlib import closing

import pypdfium2 as pdfium
import pypdfium2.raw as raw

from foveal.errors import InputError
from foveal.text.files.limits import MAX_CHARACTERS, MAX_PAGES
from foveal.text.files.pdf_layout import Line, Word, write_paragraphs
from foveal.text.files.prose import Prose, ProseBuilder

_LOCK = threading.Lock()  # PDFium is not thread-safe, even across documents
# PDFium turns a hyphen at a line's end into U+FFFE, and drops the line break after it.
_LINE = re.compile("[^\r\n\ufffe]+\ufffe?")
_WORD = re.compile(r"\S+")
_NOTE_MARK = re.compile(r"(?<=[^\W\d]|[.,;:!?”’\")])\d{1,3}$")
_CODE_FONT = re.compile(rb"mono(?!type)|courier|consol|menlo|monaco|cmtt|sftt", re.IGNORECASE)
_BOLD_FONT = re.compile(rb"bold|black|heavy|cmbx|-medi$", re.IGNORECASE)
_FEW_WORDS = 12  # a scanner's stamp or a page number does not make a page text


class _Page:
    """The lines of one page, measured along the direction in which its text runs."""

    def __init__(self, page: pdfium.PdfPage, characters: pdfium.PdfTextPage) -> None:
        self._handle = characters.raw
        self.text: str = characters.get_text_range(errors="replace")
        self._in_step = len(self.text) == characters.count_chars()
        self._x, self._y = ctypes.c_double(), ctypes.c_double()
        self._matrix, self._name = raw.FS_MATRIX(), ctypes.create_string_buffer(128)
        words = [word.start() for word in _WORD.finditer(self.text)]
        angle = raw.FPDFText_GetCharAngle(self._handle, words[len(words) // 2]) if words else 0
        angle = -round(angle / (math.pi / 2)) * math.pi / 2
        self._cos, self._sin = math.cos(angle), math.sin(angle)
        left, bottom, right, top = page.get_bbox()
        ends = self._turned(left, bottom)[1], self._turned(right, top)[1]
        self._top, self._height = max(ends), abs(ends[0] - ends[1]) or 1

    def lines(self) -> Iterator[Line]:
        """Each line that holds a word, in the order of the file."""
        for line in _LINE.finditer(self.text):
            found = list(_WORD.finditer(self.text, *line.span()))
            if found:
                words = [self._word(word) for word in found]
                # Bullets, note marks and code differ in size and height from their line.
                at = max(range(len(words)), key=lambda i: (not words[i].code, len(words[i].text)))
                typical = self._index(found[at].start())
                depth = self._top - self._origin(typical)[1]
                yield Line(words, depth, self._size(typical), depth / self._height)

    def _word(self, found: re.Match[str]) -> Word:
        text, first, last = found[0], self._index(found.start()), self._index(found.end() - 1)
        if (mark := _NOTE_MARK.search(text)) and self._size(last) < 0.9 * self._size(first):
            text = text[: mark.start()]
        font = self._font(self._index(found.start() + (len(text) - 1) // 2))
        code = _CODE_FONT.search(font) is not None
        ending = text[-1] if code and not _CODE_FONT.search(self._font(last)) else ""
        bold = _BOLD_FONT.search(font) is not None
        return Word(text, self._origin(first)[0], self._origin(last)[0], bold, code, ending)

    def _index(self, offset: int) -> int:
        if self._in_step:
            return offset
        units = len(self.text[:offset].encode("utf-16-le")) // 2
        return int(raw.FPDFText_GetCharIndexFromTextIndex(self._handle, units))

    def _turned(self, x: float, y: float) -> tuple[float, float]:
        return x * self._cos + y * self._sin, y * self._cos - x * self._sin

    def _origin(self, index: int) -> tuple[float, float]:
        raw.FPDFText_GetCharOrigin(self._handle, index, self._x, self._y)
        return self._turned(self._x.value, self._y.value)

    def _size(self, index: int) -> float:
        raw.FPDFText_GetMatrix(self._handle, index, self._matrix)
        scale = math.hypot(self._matrix.a, self._matrix.b)
        return abs(float(raw.FPDFText_GetFontSize(self._handle, index))) * scale or 1.0

    def _font(self, index: int) -> bytes:
        length = raw.FPDFText_GetFontInfo(self._handle, index, self._name, len(self._name), None)
        return self._name.value if 0 < length <= len(self._name) else b""


def _is_picture(page: pdfium.PdfPage) -> bool:
    """Whether images cover half the page or more, as those of a scanner do."""
    width, height = page.get_size()
    covered = 0.0
    for image in page.get_objects(filter=[raw.FPDF_PAGEOBJ_IMAGE]):
        matrix = image.get_matrix()
        covered += abs(matrix.a * matrix.d - matrix.b * matrix.c)
    return covered >= width * height / 2


def _read_pages(document: pdfium.PdfDocument) -> tuple[list[list[Line]], list[int]]:
    """The lines of each page, and the numbers of the pages that are only a picture."""
    if len(document) > MAX_PAGES:
        raise InputError(f"has {len(document):,} pages, over the limit of {MAX_PAGES:,}; split it")
    pages, pictures, length = [], [], 0
    for number in range(len(document)):
        with closing(document[number]) as page, closing(page.get_textpage()) as characters:
            length += characters.count_chars()
            if length > MAX_CHARACTERS:
                raise InputError(f"is over the limit of {MAX_CHARACTERS:,} characters; split it")
            lines = list(_Page(page, characters).lines())
            if sum(len(line.words) for line in lines) < _FEW_WORDS and _is_picture(page):
                pictures.append(number + 1)
            pages.append(lines)
    return pages, pictures


def read(data: bytes) -> Prose:
    """The paragraphs of a PDF, without page numbers, running heads and code."""
    try:
        with _LOCK, closing(pdfium.PdfDocument(data)) as document:
            pages, pictures = _read_pages(document)
    except pdfium.PdfiumError as error:
        if "password" in str(error):
            raise InputError("has a password; save a copy without one") from None
        raise InputError("is damaged or not a PDF; save or download it again") from error
    with_text = {number for number, lines in enumerate(pages, 1) if lines}
    # A picture book has a few words of its own on each picture, and a scan one stamp on all.
    wordings = {"".join(filter(str.isalpha, line.text)) for page in pages for line in page}
    blank = [number for number in pictures if number not in with_text or len(wordings) <= 2]
    if not with_text or len(blank) > len(pages) / 2:
        raise InputError(
            "looks scanned: its pages hold no text, only pictures; "
            "run OCR on it first (ocrmypdf is one such tool)"
        )
    builder = ProseBuilder()
    write_paragraphs(pages, builder)
    unread = f"{len(blank)} of {len(pages)} pages hold only a picture and were not read"
    return builder.finish(unread=unread if blank else None)
