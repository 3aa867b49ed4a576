"""The one cleaning that text gets, before it is stored. Offsets refer to the result."""

import html
import re

from lxml import etree

_LINE_ENDS = re.compile(r"\r\n?|[\x0b\x0c\x85\u2028\u2029]")
_INVISIBLE = re.compile(r"[\x00-\x08\x0e-\x1f\x7f\xad\u200b\ufeff]")
_SURROGATES = re.compile(r"[\ud800-\udfff]")
# With the semicolon only, or "?a=1&copy=2" would gain a copyright sign.
_ENTITY = re.compile(r"&(?:#\d{1,7}|#[xX][\da-fA-F]{1,6}|[A-Za-z]\w{1,30});")
_MARKUP = re.compile(r"</(?:p|div)>|<(?:p|br) ?/?>", re.IGNORECASE)
_BLOCK_TAGS = {"p", "div", "br", "li", "td", "th", "blockquote", *(f"h{n}" for n in range(1, 7))}


def storable(text: str) -> str:
    """Without what PostgreSQL refuses: NUL, and halves of a character."""
    return _SURROGATES.sub("\ufffd", text.replace("\x00", ""))


def clean_body(text: str) -> str:
    if _MARKUP.search(text):
        text = _without_markup(text)
    return _clean(text).strip()


def clean_line(text: str) -> str:
    return " ".join(_clean(text).split())


def _clean(text: str) -> str:
    text = _ENTITY.sub(lambda entity: html.unescape(entity[0]), text)
    return storable(_INVISIBLE.sub("", _LINE_ENDS.sub("\n", text)))


def _without_markup(text: str) -> str:
    """Scrapers often keep the body's own tags."""
    if not re.search("</(?:p|div)>", text, re.IGNORECASE):
        text = re.sub(r"\n[^\S\n]*\n", "<br>", text)
    parser = etree.HTMLParser(encoding="utf-8", huge_tree=True, target=_Paragraphs())
    return str(etree.fromstring(storable(text).encode(), parser))


class _Paragraphs:
    """Receives lxml's parsing events. A tree would drop text that is nested too deeply."""

    def __init__(self) -> None:
        self.blocks: list[list[str]] = [[]]
        self.is_code = False

    def start(self, tag: str, attributes: object) -> None:
        self.end(tag)
        self.is_code = tag in ("script", "style")

    def end(self, tag: str) -> None:
        self.is_code = False
        if tag in _BLOCK_TAGS:
            self.blocks.append([])

    def data(self, text: str) -> None:
        if not self.is_code:
            self.blocks[-1].append(text)

    def close(self) -> str:
        return "\n\n".join(filter(None, (" ".join("".join(b).split()) for b in self.blocks)))
