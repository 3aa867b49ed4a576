"""A PDF's articles, and what to say of the pages that have no text to read."""

import re
from collections.abc import Iterator
from dataclasses import replace

from protestwire.readers import plain
from protestwire.readers.base import Notice, Record, Story, UnreadableFileError
from protestwire.readers.files.opening import InputFile
from protestwire.readers.pdf import clippings
from protestwire.readers.pdf.joining import Block, blocks_in
from protestwire.readers.pdf.margins import without_margins
from protestwire.readers.pdf.text_layer import DAMAGED, Line, Page, read_pdf
from protestwire.readers.prose import is_prose, is_something_else
from protestwire.readers.vendors import layouts
from protestwire.readers.vendors.exports import NO_ARTICLES
from protestwire.readers.vendors.paragraphs import Paragraph
from protestwire.readers.vendors.paragraphs import is_prose as is_sentence

RUN_OCR = "run OCR on it, with OCRmyPDF for example"

# An archive prints its citation above the picture of a clipping.
_LONGEST_CITATION = 400
_SMALLEST_SCAN = 0.1
# What a font yields that does not say which letters its shapes are.
_NO_LETTER = re.compile(r"[\x00-\x08\x0e-\x1f\x7f-\x9f\ue000-\uf8ff\ufffd]")
_MOST_PAGES_NAMED = 10


def recognises(file: InputFile) -> bool:
    """Servers put stray bytes before the header, and readers allow that."""
    if file.suffix == ".pdf":
        return b"%PDF" in file.head[:1024]
    return file.head.lstrip(b"\xef\xbb\xbf \r\n").startswith(b"%PDF-")


def read(file: InputFile) -> Iterator[Record]:
    pdf = read_pdf(file)
    pages = without_margins(pdf.pages)
    scans = [n for n, page in enumerate(pdf.pages, 1) if _is_scan(page, pages[n - 1])]
    blocks = list(blocks_in([[] if _is_garbled(lines) else lines for lines in pages]))
    has_text = bool({n for n, lines in enumerate(pages, 1) if lines} - set(scans))
    if not has_text and not pdf.is_sound:
        raise UnreadableFileError(DAMAGED)
    if not has_text:
        raise UnreadableFileError(f"it is a scan, or has no text that can be read: {RUN_OCR}")
    records = layouts.read_paragraphs(list(_paragraphs(blocks)))
    if records is None:
        text = "\n".join(block.text for block in blocks)
        if plain.is_named_as_notes(file) or is_something_else(text) or not is_prose(text):
            advice = f"if it is a scan, {RUN_OCR}" if scans else "convert it, or move it away"
            raise UnreadableFileError(f"{NO_ARTICLES}: {advice}")
        is_partial = bool(scans) or not pdf.is_sound
        records = (
            replace(record, is_partial=is_partial) if isinstance(record, Story) else record
            for record in clippings.read(blocks, pdf)
        )
    yield from records
    if scans:
        yield Notice(f"it is not read whole, as {_scans_named(scans)} without text: {RUN_OCR}")
    if not pdf.is_sound:
        yield Notice("a part of it is damaged, so text may be missing: download it again")


def _scans_named(pages: list[int]) -> str:
    named = ", ".join(map(str, pages[:_MOST_PAGES_NAMED]))
    if len(pages) > _MOST_PAGES_NAMED:
        named += f" and {len(pages) - _MOST_PAGES_NAMED:,} more"
    return f"page {named} is a scan" if len(pages) == 1 else f"pages {named} are scans"


def _is_garbled(lines: list[Line]) -> bool:
    text = "".join(line.text for line in lines)
    return len(_NO_LETTER.findall(text)) > 0.2 * len(text)


def _is_scan(page: Page, lines: list[Line]) -> bool:
    """Letters may also be drawn as shapes, and then the page has neither text nor an image."""
    if not page.lines or _is_garbled(lines):
        return not page.is_blank
    text = " ".join(line.text for line in lines)
    has_sentence = any(is_sentence(line.text) and line.text[0].islower() for line in lines)
    return page.pictured >= _SMALLEST_SCAN and len(text) < _LONGEST_CITATION and not has_sentence


def _paragraphs(blocks: list[Block]) -> Iterator[Paragraph]:
    margin = max(blocks, key=lambda block: len(block.text)).first.left if blocks else 0
    for block in blocks:
        line = block.first
        # A long paragraph must not be taken for a wrapped line.
        if block.is_set_off or len(block.text) > len(line.text):
            yield Paragraph("")
        yield Paragraph(block.text, line.link, line.is_bold, line.left > margin + 5 * line.size)
