"""What is known of an event, and one article's account of it."""

from dataclasses import dataclass

from protestwire.events.dates import When
from protestwire.events.places import Place
from protestwire.events.sizes import Size


@dataclass(frozen=True)
class Facts:
    kind: str | None
    when: When | None
    # Whether `when` is only the day of publication.
    is_date_assumed: bool
    place: Place | None
    size: Size | None
    organisations: tuple[str, ...]
    participants: tuple[str, ...]
    confidence: float

    @property
    def date_precision(self) -> str | None:
        if self.when is None:
            return None
        return "publication" if self.is_date_assumed else self.when.precision

    @property
    def country_code(self) -> str | None:
        return self.place.country_code if self.place else None


@dataclass(frozen=True)
class Report:
    article_id: str
    positions: tuple[int, ...]
    words: frozenset[str]
    facts: Facts
    # The checked event that a person has given it to.
    pinned_to: str | None = None

    @property
    def key(self) -> tuple[str, tuple[int, ...], str]:
        """Orders reports in the same way in every database."""
        return self.article_id, self.positions, repr((self.facts.place, self.facts.when))
