"""The labels and notices that Nexis puts around an article, in its old and its new exports."""

import re
from collections.abc import Iterable

from protestwire.readers.vendors.paragraphs import is_copyright, is_prose, one_line


def _labels(words: str) -> frozenset[str]:
    return frozenset(words.split())


LENGTH = _labels("LENGTH LÄNGE LONGUEUR LENGTE LONGITUD EXTENSIÓN LUNGHEZZA")
HEADLINE = _labels("HEADLINE ÜBERSCHRIFT TITRE KOP TITULAR")
BODY = _labels("BODY TEXTE TEKST")
LANGUAGE = _labels("LANGUAGE SPRACHE LANGUE TAAL IDIOMA LINGUA")
LOAD_DATE = _labels("LOAD-DATE UPDATE LADEDATUM DATE-CHARGEMENT LAADDATUM FECHA-DE-CARGA")
# No article's own text starts a paragraph with one of these.
ONLY_BELOW = _labels(
    "LOAD-DATE DATE-CHARGEMENT PUBLICATION-TYPE PUB-TYPE DOCUMENT-TYPE JOURNAL-CODE CORRECTION-DATE"
    " TYPE-PUBLICATION CODE-REVUE PUBLIKATIONSTYP ZEITUNGS-CODE PUBLICATIETYPE"
)
ABOVE = (LENGTH | HEADLINE | BODY) | _labels(
    "BYLINE SECTION DATELINE HIGHLIGHT SHOW GUESTS ANCHORS REPORTERS SERIES SOURCE EDITION"
    " AUTOR RUBRIK AUTEUR RUBRIQUE ORIGINE-DEPECHE ENCART SECTIE SECCIÓN FIRMA"
)
BELOW = (LANGUAGE | ONLY_BELOW) | _labels(
    "GRAPHIC GRAFIK GRAPHIQUE GRAFIEK GRÁFICO URL NOTES TYPE DISTRIBUTION SUBJECT GEOGRAPHIC"
    " COMPANY ORGANIZATION PERSON INDUSTRY TICKER COUNTRY STATE CITY SUJET SOCIETE"
)

_FIELD = re.compile(r"\s*([^\W\d][\w -]{1,30}?)\s?:(.*)", re.DOTALL)
_WORD_COUNT = re.compile(r"\s*\d[\d,. ]*(?:words?|mots?|wörter|woorden|palabras|parole)\s*", re.I)
_SMALL_WORD = re.compile(r"\b[a-z]{3,}")
_NOTICE = re.compile(
    r"\b(?:(?:may|must|can) ?not be|may be (?:copied|used)|reproduc(?:ed|tion)|permission"
    r"|re(?:printed|published|distributed|distribution)|written consent|rights reserved"
    r"|prohibited|copyright(?:ed)?|use only|not for|terms of|subject to"
    r"|(?:delivered|distributed|provided|supplied|syndicated|licensed) (?:by|under|for)"
    r"|this (?:material|content|article|document|copy|transcript))\b",
    re.IGNORECASE,
)


def field(text: str) -> tuple[str, str]:
    """The label as written, with hyphens for spaces, and the value. Empty for other text."""
    match = _FIELD.match(text)
    return (match[1].replace(" ", "-"), match[2]) if match else ("", "")


def is_length(text: str) -> bool:
    label, value = field(text)
    return label.upper() in LENGTH and value.strip()[:1].isdigit()


def is_word_count(value: str) -> bool:
    return len(value) < 40 and _WORD_COUNT.fullmatch(value) is not None


def is_notice(line: str) -> bool:
    """Terms of use, or any other sentence, where the name of an outlet is expected."""
    return _NOTICE.search(line) is not None or (is_prose(line) and line.count(" ") > 6)


def value_of(labels: frozenset[str], texts: Iterable[str]) -> str | None:
    values = (value for label, value in map(field, texts) if label.upper() in labels)
    return one_line(next(values, "")) or None


def source_in(lines: list[str]) -> str | None:
    """The last name above the date: an aggregator such as Newstex stands above the outlet."""
    names = [line for line in lines if not is_copyright(line) and not line.startswith("http")]
    plain = [name for name in names if not is_notice(name) and len(_SMALL_WORD.findall(name)) < 3]
    return next(iter(plain[-1:] or names), None)


def headline(lines: list[str]) -> str | None:
    title = one_line(" ".join(lines))
    return title if title and title.lower() != "no headline in original" else None
