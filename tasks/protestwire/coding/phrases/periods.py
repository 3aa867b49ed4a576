"""The day, week, month or year that a phrase's parts come to, seen from the day of writing."""

from contextlib import suppress
from datetime import date, timedelta

from protestwire.coding.phrases.date_parts import DateParts, Length
from protestwire.schema.dates import When, period

# A date that is not further on the wrong side of today is not taken for another year's.
NEAR_AHEAD = timedelta(days=1)
NEAR_BEHIND = timedelta(days=60)


def period_of(parts: DateParts, today: date | None, is_ahead: bool) -> When | None:
    """None where it is no date, or needs a day of writing that is unknown."""
    with suppress(ValueError, OverflowError):
        if parts.year:
            return _in_year(parts, parts.year)
        if today:
            return _seen_from(parts, today, is_ahead)
    return None


def first_period(length: Length, last: date) -> When | None:
    """When something began that has gone on for so long."""
    with suppress(ValueError, OverflowError):
        # A three-day strike is in its third day.
        steps = length.count - (length.sense == "nth" or length.unit == "day")
        if length.unit == "week":
            return period(last, "day", -7 * steps)
        return period(last, length.unit, -steps)
    return None


def _in_year(parts: DateParts, year: int) -> When:
    if not parts.month:
        return When(date(year, 1, 1), "year")
    return When(date(year, parts.month, parts.day or 1), "day" if parts.day else "month")


def _seen_from(parts: DateParts, today: date, is_ahead: bool) -> When | None:
    if parts.step and not parts.step_unit:
        is_ahead = parts.step > 0
    if parts.month:
        if parts.step_unit == "year":
            return _in_year(parts, today.year + (parts.step or 0))
        return _nearest_year(parts, today, is_ahead)
    if parts.days_from_today is not None:
        return period(today, "day", parts.days_from_today)
    if parts.weekday is not None:
        return _weekday(parts, parts.weekday, today, is_ahead)
    if parts.day:
        steps = int(parts.day < today.day) if is_ahead else -(parts.day > today.day)
        return When(period(today, "month", steps).day.replace(day=parts.day), "day")
    if parts.step_unit:
        return period(today, parts.step_unit, parts.step or 0)
    return _counted(parts.length, today, is_ahead) if parts.length else None


def _nearest_year(parts: DateParts, today: date, is_ahead: bool) -> When | None:
    periods = []
    for year in range(today.year - 1, today.year + 2):
        with suppress(ValueError):
            periods.append(_in_year(parts, year))
    # In March, "last March" is a year ago.
    periods = [one for one in periods if not (parts.step and one.day <= today <= one.last_day)]
    if is_ahead:
        slack = NEAR_BEHIND if parts.day and not parts.step else timedelta()
        return next((one for one in periods if today - one.last_day <= slack), None)
    slack = NEAR_AHEAD if parts.day else timedelta()
    return next((one for one in reversed(periods) if one.day - today <= slack), None)


def _weekday(parts: DateParts, weekday: int, today: date, is_ahead: bool) -> When:
    if parts.step_unit == "week":
        return period(period(today, "week", parts.step or 0).day, "day", weekday)
    if is_ahead:
        return period(today, "day", (weekday - today.weekday()) % 7 or (7 if parts.step else 0))
    back = (today.weekday() - weekday) % 7
    # Nobody calls today or yesterday "last Monday".
    return period(today, "day", -back - (7 if parts.step and back <= 1 else 0))


def _counted(length: Length, today: date, is_ahead: bool) -> When | None:
    if length.sense in ("ago", "before"):
        steps = -length.count
    elif length.sense == "within" and is_ahead:
        steps = length.count
    else:
        return None
    if (length.unit, length.count) == ("week", 1):
        return period(today, "day", 7 * steps)
    return period(today, length.unit, steps)
