"""Ways of choosing events, and the values that someone has given them."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from datetime import date
from typing import TYPE_CHECKING, Any, Literal

from protestwire.schema.tables import Cells, Column

if TYPE_CHECKING:
    from protestwire.schema.study.variables import Condition, Variable

# In the order in which filters are offered.
FilterType = Literal["day", "countries", "choices", "count", "share", "words", "flag", "conditions"]

# In place of a scope's name: all events, whichever scope is in use.
NO_SCOPE = "all"
# A table of a scope's events or counts ends with it, so that it says so wherever it is sent.
SCOPE = Column("scope", "text", "The saved scope that the table is limited to.")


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
        return self.type in ("countries", "choices", "conditions")


@dataclass(frozen=True)
class Filters:
    """The values, by filter's name. An event must pass them, and those of the scope too.

    `parse_filters` makes them from what a person types, and `scoped` then looks the names up.
    Read days, countries and the outlet from the properties, which heed both.
    """

    given: Mapping[str, Any] = field(default_factory=dict)
    scope: "Scope | None" = None
    saved_scopes: tuple[str, ...] = ()
    # All that are declared, and what `where` asks of them, here and in the scope.
    variables: "tuple[Variable, ...]" = ()
    conditions: "tuple[Condition, ...]" = ()
    is_scoped: bool = True

    @property
    def is_narrowing(self) -> bool:
        return bool(self.given or self.scope)

    @property
    def first(self) -> date | None:
        return max(self.values_of("from"), default=None)

    @property
    def last(self) -> date | None:
        return min(self.values_of("to"), default=None)

    @property
    def source(self) -> str | None:
        return next(iter(self.values_of("source")), None)

    @property
    def countries(self) -> tuple[str, ...] | None:
        """None for any. Empty if those that are asked for are all outside the scope."""
        lists = self.values_of("country")
        return tuple(sorted(set(lists[0]).intersection(*lists))) if lists else None

    def without(self, *names: str) -> "Filters":
        """The scope loses them too."""
        given = {name: value for name, value in self.given.items() if name not in names}
        scope = self.scope and replace(self.scope, filters=self.scope.filters.without(*names))
        return replace(self, given=given, scope=scope)

    def values_of(self, name: str) -> list[Any]:
        """The one that is given, and the scope's."""
        both = (self.given, self.scope.filters.given if self.scope else {})
        return [given[name] for given in both if name in given]

    @property
    def described(self) -> str:
        """Without the scope."""
        return "; ".join(f"{name} {_in_words(value)}" for name, value in self.given.items())

    @property
    def notes(self) -> list[str]:
        """What must be said wherever the events that they choose are shown or counted."""
        notes = list(dict.fromkeys(one.variable.note for one in self.conditions))
        if self.scope:
            return [f"Only the scope {self.scope}.", *notes]
        if self.saved_scopes:
            unused = ", ".join(self.saved_scopes)
            return [f"No scope applies. Saved, but not used here: {unused}.", *notes]
        return notes


@dataclass(frozen=True)
class Scope:
    """Saved filters, which say what events a study is about."""

    name: str
    filters: Filters
    # Then it applies wherever no other is named.
    is_in_use: bool = False

    def __str__(self) -> str:
        return f"{self.name} ({self.filters.described})"


def with_scope(rows: Iterable[Cells], scope: Scope) -> Iterator[Cells]:
    return ((*row, scope.name) for row in rows)


def _in_words(value: object) -> str:
    if isinstance(value, bool):
        return "yes" if value else "no"
    return ", ".join(value) if isinstance(value, tuple) else str(value)
