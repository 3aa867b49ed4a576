"""The one cleaning that text gets, before it is stored. Offsets refer to the result."""

import html
import re
import unicodedata

from protestwire.text.hyphens import rejoin_words
from protestwire.text.repairs import without_escapes, without_garbling
from protestwire.text.tags import without_tags

# Each pass undoes one layer, such as the tags that "&lt;b&gt;" turns into.
_MOST_PASSES = 6

_LINE_ENDS = re.compile(r"\r\n?|[\x0b\x0c\x85\u2028\u2029]")
_TERMINAL_CODE = re.compile(r"\x1b\[[\d;]{0,30}[A-Za-z]|\x9b\d[\d;]{0,30}m")
_INVISIBLE = re.compile(r"[\x00-\x08\x0e-\x1f\x7f-\x9f\xad\u200b\ufeff]")
# As macOS stores accents. Normalising a whole text takes quadratic time on a run of them.
_DECOMPOSED = re.compile(r"\w[\u0300-\u036f]{1,4}")
_SURROGATES = re.compile(r"[\ud800-\udfff]")
# With the semicolon only, or "?a=1&copy=2" would gain a copyright sign.
_ENTITY = re.compile(r"&(?:#\d{1,7}|#[xX][\da-fA-F]{1,6}|[A-Za-z]\w{1,30});")


def storable(text: str) -> str:
    """Without what PostgreSQL refuses: NUL, and halves of a character."""
    text = text.replace("\x00", "")
    return text if text.isascii() else _SURROGATES.sub("\ufffd", text)


def clean_body(text: str) -> str:
    for _ in range(_MOST_PASSES):
        before = text
        text = _without_terminal_codes(without_escapes(text))
        text = _without_entities(without_tags(storable(without_garbling(text))))
        # Again before characters are dropped: "&Atilde;&shy;" is a garbled accent.
        text = _LINE_ENDS.sub("\n", without_garbling(text) if text != before else text)
        text = _INVISIBLE.sub("", rejoin_words(text)).strip()
        if not text.isascii():
            text = _DECOMPOSED.sub(lambda letter: unicodedata.normalize("NFC", letter[0]), text)
        if text == before:
            break
    return text


def clean_title(text: str) -> str:
    """Words on one line, mended as a body is."""
    return " ".join(clean_body(text).split())


def clean_line(text: str) -> str:
    """A value such as an id or an address, in which a backslash or a tag is meant."""
    text = _without_terminal_codes(_without_entities(text))
    return " ".join(storable(_INVISIBLE.sub("", _LINE_ENDS.sub("\n", text))).split())


def _without_terminal_codes(text: str) -> str:
    return _TERMINAL_CODE.sub("", text) if "\x1b" in text or "\x9b" in text else text


def _without_entities(text: str) -> str:
    return _ENTITY.sub(lambda entity: html.unescape(entity[0]), text)
