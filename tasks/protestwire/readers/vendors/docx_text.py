"""The paragraphs of a DOCX file, without its page headers and footers."""

from collections.abc import Iterator
from typing import Any

from protestwire.errors import first_line
from protestwire.readers.base import UnreadableFileError
from protestwire.readers.files.opening import InputFile
from protestwire.readers.markup import Element
from protestwire.readers.vendors.paragraphs import PAGE_BREAK, Paragraph

_W = "{http://schemas.openxmlformats.org/wordprocessingml/2006/main}"
_LINK_ID = "{http://schemas.openxmlformats.org/officeDocument/2006/relationships}id"
_CHARACTERS = {f"{_W}br": "\n", f"{_W}cr": "\n", f"{_W}tab": " ", f"{_W}noBreakHyphen": "-"}


def is_docx(file: InputFile) -> bool:
    # A download that broke off has no list of its parts.
    is_named_so = file.suffix == ".docx" and file.head.startswith(b"PK")
    return "word/document.xml" in file.zip_names or (is_named_so and not file.zip_names)


def docx_paragraphs(file: InputFile) -> list[Paragraph]:
    import docx

    with file.open_bytes() as package:
        try:
            document = docx.Document(package)
        except Exception as error:
            # Zip, XML and python-docx each fail in their own ways.
            raise UnreadableFileError(
                f"it is a damaged or incomplete Word file ({first_line(error)}): download it again"
            ) from error
    return list(_paragraphs(document.element.body, document.part.rels))


def _paragraphs(parent: Element, links: Any) -> Iterator[Paragraph]:
    for element in parent:
        if element.tag == f"{_W}p":
            yield Paragraph(_text(element), _link(element, links), _is_bold(element))
            if element.find(f"{_W}r/{_W}br[@{_W}type='page']") is not None:
                yield Paragraph(PAGE_BREAK)
        elif element.tag == f"{_W}tr":
            cells = element.iterchildren(f"{_W}tc")
            texts = ("\n".join(map(_text, cell.iter(f"{_W}p"))) for cell in cells)
            yield Paragraph("\t".join(texts) + "\t")
        else:
            yield from _paragraphs(element, links)


def _text(paragraph: Element) -> str:
    """python-docx's own `text` leaves out the runs inside fields, smart tags and insertions."""
    parts = (part for run in paragraph.iter(f"{_W}r") for part in run)
    return "".join(
        (part.text or "") if part.tag == f"{_W}t" else _CHARACTERS.get(part.tag, "")
        for part in parts
    )


def _link(paragraph: Element, links: Any) -> str:
    for hyperlink in paragraph.iter(f"{_W}hyperlink"):
        if (link := links.get(hyperlink.get(_LINK_ID))) and link.is_external:
            return str(link.target_ref)
    return "".join(field.text or "" for field in paragraph.iter(f"{_W}instrText"))


def _is_bold(paragraph: Element) -> bool:
    bold = paragraph.find(f"{_W}r/{_W}rPr/{_W}b")
    return bold is not None and bold.get(f"{_W}val") not in ("0", "false")
