"""CITATION.cff, in version 1.2.0 of the Citation File Format."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date
from importlib.metadata import version

import yaml

from protestwire.errors import ProtestwireError
from protestwire.text.cleaning import clean_line

FILE = "CITATION.cff"

_DOI = re.compile(
    r"(?:https?://(?:dx\.)?doi\.org/|doi:)?(10\.\d{4,9}(?:\.\d+)?/[\w:/;.()\[\]\\-]+)", re.ASCII
)


@dataclass(frozen=True)
class Citation:
    """An author is "Family, Given", or without a comma the name of a group."""

    title: str | None = None
    authors: Sequence[str] = ()
    version: str | None = None
    doi: str | None = None

    def __post_init__(self) -> None:
        if not all(isinstance(one, str | None) for one in (self.title, self.version, self.doi)):
            raise ProtestwireError("A release's title, version and DOI must be text.")
        if self.doi and not _DOI.fullmatch(self.doi.strip()):
            raise ProtestwireError(f"{self.doi[:60]} is not a DOI. Write it as 10.1234/abcd.")
        if not all(clean_line(name.partition(",")[0]) for name in self.authors):
            raise ProtestwireError('Write an author as "Family, Given", or as a group\'s name.')

    def text(self, folder_name: str, day: date) -> str:
        title = clean_line(self.title or "") or clean_line(folder_name) or "Protest events"
        people = (_author(clean_line(name)) for name in self.authors)
        authors = list({str(one): one for one in people}.values())
        doi = _DOI.fullmatch((self.doi or "").strip())
        fields = {
            "cff-version": "1.2.0",
            "message": "If you use these data, please cite them as below.",
            "type": "dataset",
            "title": title,
            "authors": authors or [{"name": f"The makers of {title}"}],
            "version": clean_line(self.version or ""),
            "doi": doi and doi[1],
            "date-released": day.isoformat(),
            "abstract": "Events that a program found in news articles, with people's corrections.",
            "references": [
                _reference("software", "protestwire", version=version("protestwire")),
                _reference(
                    "database", "GeoNames", url="https://www.geonames.org", license="CC-BY-4.0"
                ),
            ],
        }
        given = {name: value for name, value in fields.items() if value}
        return str(yaml.safe_dump(given, sort_keys=False, allow_unicode=True))


def _author(name: str) -> dict[str, str]:
    family, _, given = (part.strip() for part in name.partition(","))
    return {"family-names": family, "given-names": given} if given else {"name": family}


def _reference(type_: str, title: str, **more: str) -> dict[str, object]:
    return {"type": type_, "title": title, "authors": [{"name": f"The {title} project"}], **more}
