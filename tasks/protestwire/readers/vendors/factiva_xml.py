"""Factiva's XML export."""

import re
from collections.abc import Iterator

from lxml import etree

from protestwire.readers.base import Record, Story
from protestwire.readers.markup import Element, root_name, syntax_fault, text_of
from protestwire.readers.opening import InputFile, numbered_lines, open_text
from protestwire.readers.vendors.exports import checked, closing, rejected
from protestwire.readers.vendors.paragraphs import body_of, unwrap
from protestwire.readers.wires.document import Document
from protestwire.readers.wires.tree import parse_item

_ROOTS = ("PPSResponse", "ppsArticleResponse", "ppsarticleResultSet", "ppsarticle")
_COUNT = re.compile(r"""ppsarticleResultSet\s[^<>]{0,500}?\bcount=["'](\d{1,9})["']""")


def recognises(file: InputFile) -> bool:
    return root_name(file) in _ROOTS


def read(file: InputFile) -> Iterator[Record]:
    document = Document(file)
    found = 0
    for found, markup in enumerate(document.items(["ppsarticle"]), 1):
        if fault := document.fault_in(markup):
            yield rejected(found, fault, markup)
            continue
        try:
            yield checked(_story(found, parse_item(markup)), markup)
        except etree.XMLSyntaxError as error:
            yield rejected(found, f"the record {syntax_fault(error)}", markup)
    with open_text(file.path, document.encoding) as text:
        announced = sum(int(n) for _, line in numbered_lines(text) for n in _COUNT.findall(line))
    yield from closing(found, announced)


def _story(record: int, article: Element) -> Story:
    def line(name: str) -> str:
        return " ".join(_paragraphs(article.find(f".//{name}")))

    parts = article.iter("leadParagraph", "tailParagraphs")
    return Story(
        record,
        text=body_of([paragraph for part in parts for paragraph in _paragraphs(part)]),
        title=line("headline"),
        date=text_of(article.find(".//publicationDate")),
        source=line("sourceName"),
        id=line("accessionNo") or line("reference").rpartition("/")[2],
        language=line("baseLanguage"),
    )


def _paragraphs(part: Element | None) -> list[str]:
    if part is None:
        return []
    texts = ("".join(each.itertext()) for each in part.findall("paragraph") or [part])
    return [paragraph for text in texts for paragraph in unwrap(text)]
