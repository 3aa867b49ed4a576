"""One article's report of an event."""

from dataclasses import dataclass, field
from datetime import date
from typing import Any

from protestwire.schema.coded import Span
from protestwire.schema.dates import When
from protestwire.schema.fields import Facts
from protestwire.schema.places import Place


@dataclass(frozen=True)
class Report:
    article_id: str
    positions: tuple[int, ...]
    words: frozenset[str]
    facts: Facts
    # The checked event that a person has given it to.
    pinned_to: str | None = None
    spans: tuple[Span, ...] = ()
    published_on: date | None = None
    # Tells apart an article's reports of the same sentences, place and date. The first has 0.
    tie_breaker: int = 0
    # By a person, since the models had missed it.
    is_added: bool = False
    # The coder's array of floats. It is stored apart, and is not read back with the report.
    vector: Any = field(default=None, compare=False, repr=False)

    @property
    def key(self) -> tuple[str, tuple[int, ...], str]:
        """Orders reports in the same way in every database. Event ids hash it."""
        place, when = _place_in_key(self.facts.place), _when_in_key(self.facts.when)
        tie_breaker = f" {self.tie_breaker}" if self.tie_breaker else ""
        return self.article_id, self.positions, f"({place}, {when}){tie_breaker}"


def _place_in_key(place: Place | None) -> str:
    """Event ids hash this text: never change it, whatever becomes of the class."""
    if place is None:
        return "None"
    return (
        f"Place(country_code={place.country_code!r}, region={place.region!r}, "
        f"name={place.name!r}, geoname_id={place.geoname_id!r}, latitude={place.latitude!r}, "
        f"longitude={place.longitude!r}, precision='{place.precision}')"
    )


def _when_in_key(when: When | None) -> str:
    """Event ids hash this text: never change it, whatever becomes of the class."""
    if when is None:
        return "None"
    day = f"datetime.date({when.day.year}, {when.day.month}, {when.day.day})"
    return f"When(day={day}, precision='{when.precision}')"
