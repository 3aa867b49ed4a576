"""One item of XML as a tree with plain names, and looking things up in it."""

import re

from lxml import etree

from protestwire.readers.dates import parse_day
from protestwire.readers.markup import INERT, Element, text_of

_NOT_XML_ENTITY = re.compile(r"&(?!(?:amp|lt|gt|quot|apos|#\d+|#x[\da-fA-F]+);)")
# Teleprinter codes, which XML forbids.
_CONTROL = re.compile(
    r"[\x00-\x08\x0b\x0c\x0e-\x1f]"
    r"|&#(?:0*(?:[0-8]|1[124-9]|2\d|3[01])|x0*(?:[0-8bcef]|1[\da-f]));",
    re.IGNORECASE,
)
_PREFIX = re.compile(r"[<\s]([A-Za-z_][\w.-]{0,40}):[A-Za-z_]", re.ASCII)


def parse_item(markup: str) -> Element:
    """Raises XMLSyntaxError. Entities stay as they are written, and namespaces are dropped."""
    markup = _NOT_XML_ENTITY.sub("&amp;", _CONTROL.sub("", markup))
    # The envelope, which declared these, is not part of the item.
    prefixes = set(_PREFIX.findall(markup)) - {"xml", "xmlns"}
    declared = " ".join(f'xmlns:{prefix}="urn:{prefix}"' for prefix in prefixes)
    parser = etree.XMLParser(remove_comments=True, remove_pis=True, **INERT)
    item = etree.fromstring(f"<envelope {declared}>{markup}</envelope>", parser)[0]
    for element in item.iter():
        element.tag = element.tag.rpartition("}")[2]
    return item


def values(element: Element, *paths: str) -> list[str]:
    found = (match for path in paths for match in element.xpath(path))
    texts = (str(match).strip() if isinstance(match, str) else text_of(match) for match in found)
    return list(filter(None, texts))


def first(element: Element, *paths: str) -> str | None:
    """The text at the first of these XPaths that has any."""
    return next(iter(values(element, *paths)), None)


def first_date(element: Element, *paths: str) -> str | None:
    """The first that names a day: unused dates are often filled with zeros."""
    written = values(element, *paths)
    return next((date for date in written if parse_day(date, "dmy")), first(element, *paths))
