"""Several reports' values of a field to the event's. The leading report's value comes first."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import replace
from datetime import date
from fractions import Fraction
from typing import TypeVar

from protestwire.schema.places import Place, vagueness
from protestwire.schema.sizes import Size

MOST_NAMES = 12
# Not every report tells of all that happened, and among many reports some are wrong.
FAIR_SHARE = Fraction(1, 3)

Value = TypeVar("Value")
Ordered = TypeVar("Ordered", int, date)


def leading(values: Sequence[Value]) -> Value:
    """Only for what reports are grouped by, so that the others agree with it."""
    return values[0]


def most_exact(places: Iterable[Place | None]) -> Place | None:
    counts = Counter(places)
    return min(counts, key=lambda place: (vagueness(place), -counts[place]))


def widest(sizes: Iterable[Size | None]) -> Size | None:
    known = [size for size in sizes if size]
    if not known:
        return None
    largest = max(known, key=lambda size: size.high or size.low)
    has_ceiling = all(size.high is not None for size in known)
    low = min(size.low for size in known)
    return replace(largest, low=low, high=largest.high if has_ceiling else None)


def commonest(names: Iterable[Sequence[str]]) -> tuple[str, ...]:
    counts = Counter(name for some in names for name in some)
    return tuple(name for name, _ in counts.most_common(MOST_NAMES))


def fairly_common(names: Iterable[Sequence[str]]) -> tuple[str, ...]:
    """Those in a fair share of the lists that are not empty, and at least the commonest one."""
    given = [some for some in names if some]
    counts = Counter(name for some in given for name in some).most_common()
    common = tuple(name for name, count in counts if count >= FAIR_SHARE * len(given))
    return common or tuple(name for name, _ in counts[:1])


def fairly_often(flags: Iterable[bool | None]) -> bool | None:
    coded = [flag for flag in flags if flag is not None]
    return sum(coded) >= FAIR_SHARE * len(coded) if coded else None


def highest(values: Iterable[Ordered | None]) -> Ordered | None:
    return max((value for value in values if value is not None), default=None)


def most_often(values: Iterable[str | None]) -> str | None:
    counts = Counter(value for value in values if value is not None)
    return max(counts, key=counts.__getitem__, default=None)
