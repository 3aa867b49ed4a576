"""The lines on a PDF's pages, in the order in which it draws them, through PDFium."""

import ctypes
import math
import re
import threading
import zlib
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice
from statistics import median
from typing import Any

from protestwire.readers.base import LONGEST_TEXT, UnreadableFileError
from protestwire.readers.files.expansion import require_within_limit
from protestwire.readers.files.opening import InputFile

LARGEST_PDF = 200_000_000
MOST_PAGES = 10_000
MOST_CHARACTERS = 50_000_000
DAMAGED = "it is a damaged or incomplete PDF: download it again"

# PDFium must not be called from two threads at once, even for different files.
_LOCK = threading.Lock()
_STREAM = re.compile(rb"(?<!end)stream\r?\n(?=\x78[\x01\x5e\x9c\xda])")
_LONGEST_LINE = 2000
_BLOCK = 1 << 14
# PDFium writes \x02 for a hyphen at the end of a line, and leaves out the break.
_WORD = re.compile(r"[^\s\x02\ufffe]+[\x02\ufffe]?|[\x02\ufffe]")
_BOLD = re.compile(rb"bold|black|heavy", re.IGNORECASE)
# In sizes of the type. A wider gap parts the cells of a table.
_WIDEST_SPACE = 1.8

# With the size of its type.
_Word = tuple[re.Match[str], float]


@dataclass(slots=True)
class Line:
    """Measures are in points. `depth` is how far its baseline is below the top of the page."""

    text: str
    left: float
    right: float
    depth: float
    size: float
    is_bold: bool
    link: str = ""


@dataclass(frozen=True)
class Page:
    """`pictured` is the share of it that images cover."""

    lines: list[Line]
    height: float
    pictured: float
    is_blank: bool


@dataclass(frozen=True)
class Pdf:
    """`made` is when the file was, as in D:20210307."""

    pages: list[Page]
    title: str
    made: str
    is_sound: bool


def read_pdf(file: InputFile) -> Pdf:
    import pypdfium2 as pdfium

    with file.open_bytes() as stream:
        content = stream.read(LARGEST_PDF + 1)
    if len(content) > LARGEST_PDF:
        raise UnreadableFileError(f"it is a PDF of over {LARGEST_PDF:,} bytes: split it")
    # PDFium would read what is left of a file that is cut short, without a word.
    if b"%%EOF" not in content.rstrip(b"\0 \r\n")[-1024:]:
        raise UnreadableFileError(DAMAGED)
    is_sound = _unpacks(content, file.path.stat().st_size) or b"/Encrypt" in content
    try:
        with _LOCK, pdfium.PdfDocument(content) as document:
            about = map(document.get_metadata_value, ("Title", "CreationDate"))
            return Pdf(list(_pages(document)), next(about), next(about), is_sound)
    except (pdfium.PdfiumError, UnicodeError) as error:
        locks = (pdfium.raw.FPDF_ERR_PASSWORD, pdfium.raw.FPDF_ERR_SECURITY)
        if getattr(error, "err_code", None) in locks:
            raise UnreadableFileError(
                "it is a PDF that is locked with a password: save a copy without one"
            ) from error
        raise UnreadableFileError(DAMAGED) from error


def _unpacks(content: bytes, packed: int) -> bool:
    """Whether its compressed parts are sound. PDFium neither tells that nor limits their size."""
    is_sound, size, place = True, 0, 0
    while stream := _STREAM.search(content, place):
        place, unpacker = stream.end(), zlib.decompressobj()
        try:
            while not unpacker.eof and (block := content[place : place + _BLOCK]):
                size += len(unpacker.decompress(block))
                place += len(block) - len(unpacker.unused_data)
                require_within_limit(packed, size)
        except zlib.error:
            is_sound = False
    return is_sound


def _pages(document: Any) -> Iterator[Page]:
    from pypdfium2 import raw

    if len(document) > MOST_PAGES:
        raise UnreadableFileError(f"it is a PDF of over {MOST_PAGES:,} pages: split it")
    characters = 0
    for page in document:
        layer = page.get_textpage()
        characters += layer.count_chars()
        if layer.count_chars() > LONGEST_TEXT or characters > MOST_CHARACTERS:
            raise UnreadableFileError(
                f"it is a PDF of over {MOST_CHARACTERS:,} characters,"
                f" or {LONGEST_TEXT:,} on a page: split it"
            )
        images = islice(page.get_objects([raw.FPDF_PAGEOBJ_IMAGE]), 1000)
        pictured = sum(map(_area, images)) / (math.prod(page.get_size()) or 1)
        words, usual = _words(layer)
        if usual % 90 == 0 and usual != page.get_rotation():
            # PDFium orders the text as it is shown, which may be on its side.
            page.set_rotation(usual)
            layer = page.get_textpage()
            words, usual = _words(layer)
        lines, height = _lines(document, page, layer, words, usual)
        if pictured > 0.8:
            _even_out(lines)
        yield Page(lines, height, pictured, not raw.FPDFPage_CountObjects(page))
        page.close()


def _even_out(lines: list[Line]) -> None:
    """OCR guesses the size of each line anew."""
    usual = median(line.size for line in lines) if lines else 0
    for line in lines:
        if abs(line.size - usual) < 0.25 * usual:
            line.size = usual


def _area(image: Any) -> float:
    """An image is a unit square, scaled by its own matrix and by those of the forms around it."""
    area = 1.0
    while image is not None:
        matrix = image.get_matrix()
        area *= abs(matrix.a * matrix.d - matrix.b * matrix.c)
        image = image.container
    return area


def _words(layer: Any) -> tuple[list[_Word], int]:
    """And their direction. Text that runs another way than the most is a stamp or a watermark."""
    from pypdfium2 import raw

    codes = (raw.FPDFText_GetUnicode(layer.raw, n) for n in range(layer.count_chars()))
    text = "".join(chr(code) if code < 0x110000 else "\ufffd" for code in codes)
    words = [(word, *_direction(layer, word.start())) for word in _WORD.finditer(text)]
    turns = Counter(turn for _, turn, _ in words)
    usual = max(turns, key=turns.__getitem__, default=0)
    return [(word, size) for word, turn, size in words if turn == usual], usual


def _lines(
    document: Any, page: Any, layer: Any, words: list[_Word], usual: int
) -> tuple[list[Line], float]:
    """And the page's height."""
    from pypdfium2 import raw

    top, bottom = _span(page.get_bbox(), usual - 90)
    x, y, font = ctypes.c_double(), ctypes.c_double(), ctypes.create_string_buffer(256)
    lines: list[Line] = []
    for word, size in words:
        first, last = word.start(), word.end() - 1
        raw.FPDFText_GetCharOrigin(layer.raw, first, x, y)
        raw.FPDFText_GetFontInfo(layer.raw, first, font, len(font), None)
        origin = (x.value, y.value, x.value, y.value)
        left, depth = _span(origin, usual)[0], _span(origin, usual - 90)[0] - top
        right = _span(layer.get_charbox(last, loose=True), usual)[1]
        written = _written(word[0])
        is_bold = _BOLD.search(font.value) is not None
        line = lines[-1] if lines else None
        is_level = line and abs(depth - line.depth) < 0.6 * max(size, line.size)
        if line and is_level and left >= line.left and len(line.text) < _LONGEST_LINE:
            is_cell = left - line.right > _WIDEST_SPACE * size
            line.text += ("\t" if is_cell else " ") + written
            line.right, line.is_bold = right, line.is_bold and is_bold
            # The first may be a large initial, or a small bullet.
            if len(line.text) < 2 * len(written):
                line.size = size
        else:
            link = _link_at(document, page, x.value + 1, y.value + 1)
            lines.append(Line(written, left, right, depth, size, is_bold, link))
    return lines, bottom - top


def _written(word: str) -> str:
    """A character beyond U+FFFF may come as two halves."""
    if not word.isascii():
        word = word.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
    return word.replace("\x02", "-").replace("\ufffe", "-")


def _direction(layer: Any, place: int) -> tuple[int, float]:
    """In degrees, and the size of the type. A scan's lines are a little askew."""
    from pypdfium2 import raw

    matrix = raw.FS_MATRIX()
    raw.FPDFText_GetMatrix(layer.raw, place, matrix)
    size = abs(raw.FPDFText_GetFontSize(layer.raw, place)) * math.hypot(matrix.c, matrix.d)
    degrees = math.degrees(math.atan2(matrix.b, matrix.a))
    return (round(degrees / 15) * 15 % 360, size) if math.isfinite(degrees + size) else (0, 0.0)


def _span(box: tuple[float, float, float, float], degrees: int) -> tuple[float, float]:
    """Where a box starts and ends, seen in a direction."""
    cos, sin = math.cos(math.radians(degrees)), math.sin(math.radians(degrees))
    xs, ys = (box[0] * cos, box[2] * cos), (box[1] * sin, box[3] * sin)
    return min(xs) + min(ys), max(xs) + max(ys)


def _link_at(document: Any, page: Any, x: float, y: float) -> str:
    from pypdfium2 import raw

    link = raw.FPDFLink_GetLinkAtPoint(page.raw, x, y)
    if not link or not (action := raw.FPDFLink_GetAction(link)):
        return ""
    address = ctypes.create_string_buffer(2048)
    raw.FPDFAction_GetURIPath(document.raw, action, address, len(address))
    return address.value.decode(errors="replace")
