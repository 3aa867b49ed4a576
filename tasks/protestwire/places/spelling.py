"""One key for the many ways of writing a name."""

import re
import unicodedata

_PLAIN = str.maketrans(
    {"ø": "o", "ł": "l", "đ": "d", "ı": "i", "æ": "ae", "ð": "d", "-": " ", "–": " "}
    | dict.fromkeys(".'’‘`ʻʼʿ", "")
)
_ACCENTS = re.compile("[\u0300-\u036f]")
_SHORT = {"saint": "st", "mount": "mt", "fort": "ft"}
_ARTICLE = re.compile(r"^(?:el|ad|an|ar|as|ash|at|az|the) ")
_UNIT = re.compile(
    r"\b(?:province|provincia|state|governorate|region|oblast|krai|republic|district|county"
    r"|department|departamento|division|prefecture|municipality|muhafazat|autonomous|agency"
    r"|regency|kabupaten|raion|amphoe|ilcesi|shi|diqu)(?: of| de)?\b"
)
# Letters that transliterations use for one another.
_ALIKE = str.maketrans("eyowq", "iiuvk", " ")
_SHORTEST_SOUND = 6


def key_of(name: str) -> str:
    """Without case, accents, hyphens, apostrophes, full stops or a leading "al-"."""
    if name.isascii() and name.isalpha():
        return name.lower()
    parts = _ACCENTS.sub("", unicodedata.normalize("NFKD", name).casefold())
    first, *rest = parts.translate(_PLAIN).split() or [""]
    if not rest:
        return first
    return " ".join(rest if first == "al" else [_SHORT.get(first, first), *rest])


def without_article(key: str) -> str:
    return _ARTICLE.sub("", key)


def area_keys(name: str) -> list[str]:
    """With and without a word such as "province"."""
    key = key_of(name)
    bare = key_of(_UNIT.sub("", key))
    return [spelling for spelling in (key, bare, without_article(bare)) if spelling]


def sound_of(key: str) -> str | None:
    """One key for Khandahar and Kandahar, and none for a name so short that it would mislead."""
    letters = re.sub(r"(?<=[bdgjklt])h|h$", "", without_article(key)).translate(_ALIKE)
    sound = re.sub(r"(.)\1+", r"\1", letters)
    return f"sound:{sound}" if len(sound) >= _SHORTEST_SOUND else None


def pairs(table: str) -> list[tuple[str, str]]:
    """(name, target) from rows such as `GB: Britain, UK`, which end in `;`."""
    rows = (row.partition(":") for row in table.split(";") if row.strip())
    return [
        (" ".join(name.split()), " ".join(target.split()))
        for target, _, names in rows
        for name in names.split(",")
    ]
