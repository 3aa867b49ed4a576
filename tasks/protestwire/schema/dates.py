"""When an event took place, and stretches of days."""

from calendar import monthrange
from dataclasses import dataclass
from datetime import date, datetime, timedelta
from typing import Literal, NamedTuple

from protestwire.errors import ProtestwireError

Precision = Literal["day", "week", "month", "year"]


def typed_day(text: str | None) -> date | None:
    """A day that a person gives in an option, a form or a file of their own. None if blank."""
    typed = (text or "").strip()
    try:
        return date.fromisoformat(typed) if typed else None
    except ValueError:
        raise ProtestwireError(f"{typed[:40]} is not a day. Write it as 2021-04-25.") from None


@dataclass(frozen=True)
class When:
    """`day` is the first day of the period. A week starts on Monday."""

    day: date
    precision: Precision

    @property
    def last_day(self) -> date:
        if self.precision == "week":
            return self.day + min(timedelta(6), date.max - self.day)
        if self.precision == "month":
            return self.day.replace(day=monthrange(self.day.year, self.day.month)[1])
        return date(self.day.year, 12, 31) if self.precision == "year" else self.day

    def overlaps(self, other: "When") -> bool:
        return self.day <= other.last_day and other.day <= self.last_day


@dataclass(frozen=True)
class EventDate:
    when: When
    # Whether the text gives none, so that `when` is the day of publication.
    is_assumed: bool = False

    @property
    def precision(self) -> str:
        return "publication" if self.is_assumed else self.when.precision


def period(day: date, precision: Precision, steps: int = 0) -> When:
    """The period `steps` after the one that holds `day`. Raises where the calendar ends."""
    if precision == "day":
        return When(day + timedelta(steps), precision)
    if precision == "week":
        return When(day + timedelta(7 * steps - day.weekday()), precision)
    if precision == "month":
        year, month = divmod(12 * day.year + day.month - 1 + steps, 12)
        return When(date(year, month + 1, 1), precision)
    return When(date(day.year + steps, 1, 1), precision)


class Period(NamedTuple):
    """Both days are included."""

    first: date = date.min
    last: date = date.max

    @classmethod
    def between(cls, first: date | None, last: date | None) -> "Period | None":
        return cls(first or date.min, last or date.max) if first or last else None

    @classmethod
    def of_interval(cls, start: datetime, end: datetime) -> "Period":
        """A run from 02:00 to 02:00 stands for the day on which it starts."""
        return cls(start.date(), max(start.date(), end.date() - timedelta(1)))

    def covers(self, other: "Period") -> bool:
        return self.first <= other.first and other.last <= self.last

    def overlaps(self, other: "Period") -> bool:
        return self.first <= other.last and other.first <= self.last
