"""Telling whose export a text is, whatever kind of file it came in."""

from collections.abc import Callable, Iterable, Iterator

from protestwire.readers.base import Record
from protestwire.readers.vendors import newsbank
from protestwire.readers.vendors.factiva import factiva
from protestwire.readers.vendors.languages import is_bare_date
from protestwire.readers.vendors.nexis import nexis_classic, nexis_uni
from protestwire.readers.vendors.paragraphs import PAGE_BREAK, Paragraph, blocks_of
from protestwire.readers.vendors.proquest import proquest

NAMES = "Nexis, Factiva, ProQuest or NewsBank"

Reader = Callable[[Iterable[str]], Iterator[Record]]


def reader_of(lines: list[str]) -> Reader | None:
    """Of the vendor whose export starts with these lines."""
    if proquest.starts_export(lines):
        return proquest.read
    if nexis_classic.starts_export(list(blocks_of(lines))):
        return lambda lines: nexis_classic.read(blocks_of(lines))
    if nexis_uni.starts_export(lines):
        return lambda lines: nexis_uni.read(_paragraphs(lines))
    if factiva.starts_export(lines):
        return lambda lines: factiva.read(_paragraphs(lines))
    if newsbank.is_export(lines):
        return newsbank.read
    return None


def read_paragraphs(paragraphs: list[Paragraph]) -> Iterator[Record] | None:
    """Those of a whole document. None if it is no export."""
    texts = [paragraph.text for paragraph in paragraphs if paragraph.line]
    lines = "\n\n".join(texts).split("\n")
    if proquest.starts_export(lines):
        return proquest.read(lines)
    if nexis_uni.is_export(paragraphs):
        return nexis_uni.read(paragraphs)
    if nexis_classic.is_export(texts):
        # As in the text files, whose centred lines are indented.
        typed = (" " * 12 * each.is_centred + each.text for each in paragraphs if each.line)
        return nexis_classic.read(typed)
    if factiva.is_export(paragraphs):
        return factiva.read(paragraphs)
    if newsbank.is_export(lines):
        return newsbank.read(lines)
    return None


def is_marker(line: str) -> bool:
    """Whether the line is all of something by which an export is cut into its articles."""
    return (
        is_bare_date(line)
        or nexis_classic.is_opener(line)
        or nexis_uni.is_marker(line)
        or proquest.is_marker(line)
        or bool(factiva.accession_in(line) or newsbank.source_and_date(line))
    )


def starts_field(line: str) -> bool:
    return (
        nexis_classic.starts_field(line)
        or proquest.starts_field(line)
        or (newsbank.is_field(line) and not line.isdecimal() and line[0] != "w")
    )


def _paragraphs(lines: Iterable[str]) -> Iterator[Paragraph]:
    for line in lines:
        if PAGE_BREAK in line:
            yield Paragraph(PAGE_BREAK)
        yield Paragraph(line.replace(PAGE_BREAK, ""))
