"""When a record says that its version of an article was made."""

import re
from datetime import date, datetime, time, timedelta

from protestwire.readers import dates
from protestwire.readers.columns import Columns, Fields

_TIME = re.compile(
    r"(?<![\d:+-])([01]?\d|2[0-3]):([0-5]\d)(?::([0-5]\d))?(?:[.,]\d+)? ?([ap]m)? ?"
    r"(?:gmt|utc)?(?:([+-])([01]\d):?([0-5]\d)?)?",
    re.IGNORECASE,
)
_COMPACT_TIME = re.compile(r"^(\d{8})T?(\d\d)(\d\d)(\d\d)(?!\d)")


def version_time(
    fields: Fields, columns: Columns, written: str | None, day: date | None
) -> str | None:
    """Its change, else its crawl, else its publication; then its number. Later sorts higher."""
    stamps = (fields.line((name,)) for name in columns.revised if name in fields.values)
    moments = (moment(stamp, _day(stamp, day)) for stamp in stamps if stamp)
    latest = next(filter(None, moments), moment(written, day))
    number = fields.line(columns.revision) or ""
    return latest + (f" {number:0>9}" if number.isdecimal() else "") or None


def _day(stamp: str, published: date | None) -> date | None:
    """Of the two days that 03/04/2021 may be, the first that is not before the publication."""
    days = filter(None, (dates.parse_day(stamp, "dmy"), dates.parse_day(stamp, "mdy")))
    return min(days, key=lambda day: (published is not None and day < published, day), default=None)


def moment(written: str | None, day: date | None) -> str:
    """In ISO 8601, and in UTC where the zone is given. Empty without a day."""
    if day is None:
        return ""
    written = (written or "")[:200]
    if found := _TIME.search(_COMPACT_TIME.sub(r"\1 \2:\3:\4", written)):
        hour, minute, second, half, sign, hours, minutes = found.groups()
        hour = int(hour) % 12 + 12 * (half.lower() == "pm") if half else int(hour)
        offset = timedelta(hours=int(hours or 0), minutes=int(minutes or 0))
        local = datetime.combine(day, time(hour, int(minute), int(second or 0)))
        return (local + offset if sign == "-" else local - offset).isoformat()
    in_utc = dates.utc_moment(written)
    return (in_utc.replace(tzinfo=None) if in_utc else day).isoformat()
