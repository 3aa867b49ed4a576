"""Ways of choosing events, and the values that someone has given them."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import date
from typing import Any, Literal

# In the order in which filters are offered.
FilterType = Literal["day", "countries", "choices", "count", "share", "words", "flag"]


@dataclass(frozen=True)
class Filter:
    """`name` is the same in an option, in an address and in Python."""

    name: str
    type: FilterType
    help: str
    # The column of `events` that the value is compared with. None if it asks of other tables.
    column: str | None = None
    comparison: Literal["at least", "at most", "one of", "any of", "is"] = "one of"
    choices: tuple[str, ...] = ()

    @property
    def takes_several(self) -> bool:
        return self.type in ("countries", "choices")


@dataclass(frozen=True)
class Filters:
    """The values, by filter's name. `parse_filters` makes them from what a person types."""

    given: Mapping[str, Any] = field(default_factory=dict)

    @property
    def first(self) -> date | None:
        return self.given.get("from")

    @property
    def last(self) -> date | None:
        return self.given.get("to")

    @property
    def source(self) -> str | None:
        return self.given.get("source")
