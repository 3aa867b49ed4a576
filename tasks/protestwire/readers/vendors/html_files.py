"""Exports in HTML without their vendor's markup, as when a word processor has saved them."""

import re
from collections.abc import Iterator
from contextlib import suppress

from lxml import etree

from protestwire.readers.base import Record
from protestwire.readers.files.opening import InputFile
from protestwire.readers.vendors.html_text import html_blocks, is_html, markup_of, parse
from protestwire.readers.vendors.layouts import reader_of

# A logo, styles or a table of contents may fill the head of the file.
_SIGNS = re.compile(r"proquest|newsbank|urn:schemas-microsoft-com:office:word", re.IGNORECASE)
_LONGEST_PREAMBLE = 2_000_000


def recognises(file: InputFile) -> bool:
    return is_html(file) and reader_of(_first_lines(file)) is not None


def read(file: InputFile) -> Iterator[Record]:
    if reader := reader_of(_first_lines(file)):
        yield from reader(_lines(markup_of(file)))


def _first_lines(file: InputFile) -> list[str]:
    """A page about exports quotes them as preformatted text."""
    if not _SIGNS.search(file.head_text):
        return _lines(file.head_text, "pre")
    with suppress(EOFError), file.open_text() as markup:
        return _lines(markup.read(_LONGEST_PREAMBLE), "pre")
    return _lines(file.head_text, "pre")


def _lines(markup: str, *left_out: str) -> list[str]:
    root = parse(markup)
    etree.strip_elements(root, "title", *left_out, with_tail=False)
    # Tables hold fields here, and a cell holds paragraphs.
    for cell in list(root.iter("td", "th")):
        cell.tag = "div"
    return "\n\n".join(html_blocks(root)).split("\n")
