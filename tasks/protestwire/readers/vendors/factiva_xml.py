"""Factiva's XML export."""

from collections.abc import Iterator

from lxml import etree

from protestwire.readers.base import Record, Story
from protestwire.readers.markup import Element, elements, root_name, text_of
from protestwire.readers.opening import InputFile
from protestwire.readers.vendors.exports import checked, closing
from protestwire.readers.vendors.paragraphs import body_of, unwrap

_RESULT_SET = "ppsarticleResultSet"


def recognises(file: InputFile) -> bool:
    return root_name(file) in ("PPSResponse", "ppsArticleResponse", _RESULT_SET)


def read(file: InputFile) -> Iterator[Record]:
    found = announced = 0
    for element in elements(file, ("ppsarticle", _RESULT_SET)):
        if etree.QName(element).localname == _RESULT_SET:
            count = element.get("count", "")
            announced += int(count) if count.isdecimal() else 0
        else:
            found += 1
            yield checked(_story(found, element), etree.tostring(element, encoding="unicode"))
    yield from closing(found, announced)


def _story(record: int, article: Element) -> Story:
    def line(name: str) -> str:
        return " ".join(_paragraphs(article.find(f".//{{*}}{name}")))

    parts = article.iter("{*}leadParagraph", "{*}tailParagraphs")
    return Story(
        record,
        text=body_of([paragraph for part in parts for paragraph in _paragraphs(part)]),
        title=line("headline"),
        date=text_of(article.find(".//{*}publicationDate")),
        source=line("sourceName"),
        id=line("accessionNo") or line("reference").rpartition("/")[2],
        language=line("baseLanguage"),
    )


def _paragraphs(part: Element | None) -> list[str]:
    if part is None:
        return []
    texts = ("".join(each.itertext()) for each in part.findall("{*}paragraph") or [part])
    return [paragraph for text in texts for paragraph in unwrap(text)]
