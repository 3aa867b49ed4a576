"""Events that were found against a list of those that each article mentions."""

import re
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date

import numpy as np
from scipy.optimize import linear_sum_assignment


@dataclass(frozen=True)
class Listed:
    article_id: str
    kind: str
    is_main: bool
    # Only where the list gives a whole day.
    day: date | None
    country_code: str | None
    place: str | None


@dataclass(frozen=True)
class Found:
    article_ids: Sequence[str]
    kind: str | None
    day: date | None
    country_code: str | None
    # Every name of its town, or of its region if it has no town.
    names: Sequence[str]


def score_events(listed: Sequence[Listed], found: Sequence[Found]) -> dict[str, tuple[int, int]]:
    """Each figure as a count and its total. An event matches one listed event in each article."""
    by_article: dict[str, list[int]] = {}
    for number, event in enumerate(found):
        for article_id in event.article_ids:
            by_article.setdefault(article_id, []).append(number)
    pairs: list[tuple[Listed, int]] = []
    for article_id, numbers in by_article.items():
        wanted = [event for event in listed if event.article_id == article_id]
        gains = np.array([[_gain(one, found[number]) for number in numbers] for one in wanted])
        if wanted:
            chosen = zip(*linear_sum_assignment(gains, maximize=True), strict=True)
            pairs += [
                (wanted[row], numbers[column]) for row, column in chosen if gains[row, column]
            ]

    main = [event for event in listed if event.is_main]
    hits = [(event, found[number]) for event, number in pairs if event.is_main]
    return {
        "main events found": (len(hits), len(main)),
        "main events found at their listed place": (
            sum(_has_place(*pair) for pair in hits),
            sum(bool(event.place) for event in main),
        ),
        "events produced that are listed": (len({number for _, number in pairs}), len(found)),
        "listed events found": (len(pairs), len(listed)),
    }


def _gain(listed: Listed, found: Found) -> int:
    if (listed.kind, listed.country_code) != (found.kind, found.country_code):
        return 0
    if listed.day and not (found.day and abs((listed.day - found.day).days) <= 1):
        return 0
    return 100 + 10 * listed.is_main + _has_place(listed, found)


def _has_place(listed: Listed, found: Found) -> bool:
    return bool(listed.place) and _plain(listed.place or "") in map(_plain, found.names)


def _plain(name: str) -> str:
    return re.sub(r"\W", "", unicodedata.normalize("NFKD", name.partition(",")[0]).casefold())
