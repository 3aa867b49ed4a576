"""Factiva's XML export."""

import re
from collections.abc import Iterator

from protestwire.readers.base import Record, Story
from protestwire.readers.files.opening import InputFile, numbered_lines
from protestwire.readers.markup import Element, root_name, text_of
from protestwire.readers.vendors.exports import closing
from protestwire.readers.vendors.paragraphs import body_of, unwrap
from protestwire.readers.vendors.xml_items import read_items

_ROOTS = ("PPSResponse", "ppsArticleResponse", "ppsarticleResultSet", "ppsarticle")
_COUNT = re.compile(r"""ppsarticleResultSet\s[^<>]{0,500}?\bcount=["'](\d{1,9})["']""")


def recognises(file: InputFile) -> bool:
    return root_name(file) in _ROOTS


def read(file: InputFile) -> Iterator[Record]:
    found = 0
    for article in read_items(file, ["ppsarticle"], _story):
        found += 1
        yield article
    with file.open_text() as text:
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
