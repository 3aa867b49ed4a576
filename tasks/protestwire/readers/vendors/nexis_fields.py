"""The labels and notices that Nexis puts around an article, in its old and its new exports."""

import re
from collections.abc import Iterable

from protestwire.readers.vendors.paragraphs import is_copyright, one_line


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


def field(text: str) -> tuple[str, str]:
    """The label as written, with hyphens for spaces, and the value. Empty for other text."""
    match = _FIELD.match(text)
    return (match[1].replace(" ", "-"), match[2]) if match else ("", "")


def is_length(text: str) -> bool:
    label, value = field(text)
    return label.upper() in LENGTH and value.strip()[:1].isdigit()


def value_of(labels: frozenset[str], texts: Iterable[str]) -> str | None:
    values = (value for label, value in map(field, texts) if label.upper() in labels)
    return one_line(next(values, "")) or None


def source_in(lines: list[str]) -> str | None:
    """The last name above the date: an aggregator such as Newstex stands above the outlet."""
    names = [line for line in lines if not is_copyright(line) and not line.startswith("http")]
    return names[-1] if names else None


def headline(lines: list[str]) -> str | None:
    title = one_line(" ".join(lines))
    return title if title and title.lower() != "no headline in original" else None
