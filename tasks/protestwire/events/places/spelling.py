"""One key for the many ways of writing a name."""

import re
import unicodedata

_PLAIN = str.maketrans(
    {"ø": "o", "ł": "l", "đ": "d", "ı": "i", "æ": "ae", "ð": "d", "-": " ", "–": " "}
    | dict.fromkeys(".'’‘`ʻʼʿ", "")
)
_ACCENTS = re.compile("[\u0300-\u036f]")
_SHORT = {"saint": "st", "mount": "mt", "fort": "ft"}


def key_of(name: str) -> str:
    """Without case, accents, hyphens, apostrophes, full stops or a leading "al-"."""
    if name.isascii() and name.isalpha():
        return name.lower()
    parts = _ACCENTS.sub("", unicodedata.normalize("NFKD", name).casefold())
    first, *rest = parts.translate(_PLAIN).split() or [""]
    if not rest:
        return first
    return " ".join(rest if first == "al" else [_SHORT.get(first, first), *rest])


def word_set(text: str) -> frozenset[str]:
    """A table of words, in which an underscore stands for a space."""
    return frozenset(word.replace("_", " ") for word in text.split())


def pairs(table: str) -> list[tuple[str, str]]:
    """(name, target) from rows such as `GB: Britain, UK`, which end in `;`."""
    rows = (row.partition(":") for row in table.split(";") if row.strip())
    return [
        (" ".join(name.split()), " ".join(target.split()))
        for target, _, names in rows
        for name in names.split(",")
    ]
