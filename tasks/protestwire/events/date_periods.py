"""A day, a week, a month or a year."""

from calendar import monthrange
from dataclasses import dataclass
from datetime import date, timedelta
from typing import Literal

Precision = Literal["day", "week", "month", "year"]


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
