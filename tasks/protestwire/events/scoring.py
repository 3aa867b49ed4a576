"""Events that were found against a list of those that each article mentions."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date

import numpy as np
from scipy.optimize import linear_sum_assignment

from protestwire.events.places.gazetteer import candidates
from protestwire.events.places.spelling import key_of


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
    geoname_id: int | None
    # Only if it has no town.
    region: str | None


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
    placed = sum(_has_place(*pair) for pair in hits)
    return {
        "main events found": (len(hits), len(main)),
        "right place, of main events that list one": (placed, sum(bool(e.place) for e in main)),
        "right place, of those that were found": (placed, sum(bool(e.place) for e, _ in hits)),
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
    """By any name that the gazetteer has for it. A nearby town is wrong."""
    if not listed.place or not (found.geoname_id or found.region):
        return False
    return any(
        place.geoname_id == found.geoname_id
        if place.name
        else place.region is not None and place.region == found.region
        for place, *_ in candidates(key_of(listed.place.partition(",")[0]))
    )
