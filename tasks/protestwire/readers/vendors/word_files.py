"""DOCX and RTF files. Only the text tells whose export one is, so all of them are claimed."""

from collections.abc import Iterator

from protestwire.readers.base import Notice, Record, UnreadableFileError
from protestwire.readers.files.opening import InputFile
from protestwire.readers.vendors import layouts
from protestwire.readers.vendors.docx_text import docx_paragraphs, is_docx
from protestwire.readers.vendors.exports import CUT_SHORT, NO_ARTICLES, whole
from protestwire.readers.vendors.nexis import nexis_uni
from protestwire.readers.vendors.paragraphs import Paragraph
from protestwire.readers.vendors.rtf_text import is_rtf, rtf_paragraphs


def recognises(file: InputFile) -> bool:
    return is_docx(file) or is_rtf(file)


def read(file: InputFile) -> Iterator[Record]:
    if is_docx(file):
        yield from _read(docx_paragraphs(file), file)
        return
    with file.open_text() as text:
        rtf = whole(text)
    records = list(_read(rtf_paragraphs(rtf), file))
    yield from records
    if not rtf.rstrip("\0 \n").endswith("}") and CUT_SHORT not in records:
        yield Notice("its RTF is not closed, so the file may be cut short")


def _read(paragraphs: list[Paragraph], file: InputFile) -> Iterator[Record]:
    if (records := layouts.read_paragraphs(paragraphs)) is not None:
        return records
    if any(paragraph.line for paragraph in paragraphs) and "_doclist" in file.path.name.lower():
        return iter([nexis_uni.ONLY_A_LIST])
    raise UnreadableFileError(
        f"{NO_ARTICLES}: Word and RTF files are read only as full-text exports of {layouts.NAMES}"
    )
