"""The one cleaning that text gets, before it is stored. Offsets refer to the result."""

import html
import re

from w3lib.html import remove_comments, remove_tags, remove_tags_with_content

_LINE_ENDS = re.compile(r"\r\n?|[\x0b\x0c\x85\u2028\u2029]")
_INVISIBLE = re.compile(r"[\x00-\x08\x0e-\x1f\x7f\xad\u200b\ufeff]")
_SURROGATES = re.compile(r"[\ud800-\udfff]")
# With the semicolon only, or "?a=1&copy=2" would gain a copyright sign.
_ENTITY = re.compile(r"&(?:#\d{1,7}|#[xX][\da-fA-F]{1,6}|[A-Za-z]\w{1,30});")
_MARKUP = re.compile(r"</(?:p|div)>|<(?:p|br) ?/?>", re.IGNORECASE)
_BLOCK_TAG = re.compile(r"</?(?:p|div|br|h[1-6]|li|tr|blockquote)\b[^<>]*>", re.IGNORECASE)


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
    text = remove_tags_with_content(remove_comments(text), ("script", "style"))
    blocks = (" ".join(remove_tags(block).split()) for block in _BLOCK_TAG.split(text))
    return "\n\n".join(filter(None, blocks))
