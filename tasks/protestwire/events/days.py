"""The days on which a report's event may have taken place."""

from dataclasses import dataclass
from datetime import date

from protestwire.schema.dates import Period
from protestwire.schema.fields import Facts

# Reports whose days are further apart are never compared. What is new is no older.
REACH = 7
# Of an action that has gone on for longer, only the last days are compared.
LONGEST_RUN = 90
# These go on until they are said to end.
LASTING_FORMS = frozenset({"strike", "occupation", "hunger_strike"})


def told_days(first: date, last: date | None) -> Period:
    """By which a stored report is found."""
    last = max(first, last or first)
    return Period(max(first, widened(Period(last, last), LONGEST_RUN).first), last)


def widened(period: Period, days: int = REACH) -> Period:
    first = max(period.first.toordinal() - days, 1)
    last = min(period.last.toordinal() + days, date.max.toordinal())
    return Period(date.fromordinal(first), date.fromordinal(last))


@dataclass(frozen=True, slots=True)
class PossibleDays:
    """As ordinals. `first` and `last` are what the report tells, the others what it allows."""

    first: int = 0
    last: int = 0
    earliest: int = 0
    latest: int = 0
    is_stated: bool = False
    runs_on: bool = False

    @classmethod
    def of(cls, facts: Facts) -> "PossibleDays":
        if not (when := facts.when):
            return cls()
        first, last = (day.toordinal() for day in told_days(when.day, facts.last_date))
        if facts.status != "new":
            return cls(first, first, first, first, is_stated=True)
        earliest = first - REACH if facts.is_date_assumed else first
        latest = max(last, when.last_day.toordinal())
        if facts.is_ongoing:
            # The day that such a report names is often not the first.
            earliest = min(first - 1, last - REACH)
        is_lasting = not LASTING_FORMS.isdisjoint(facts.forms)
        latest += bool(facts.is_ongoing or is_lasting)
        runs_on = bool(facts.is_ongoing) or last > first
        return cls(first, last, earliest, latest, not facts.is_date_assumed, runs_on)

    def gap_to(self, other: "PossibleDays") -> int:
        """Zero or less if both allow for one day."""
        return max(self.earliest, other.earliest) - min(self.latest, other.latest)
