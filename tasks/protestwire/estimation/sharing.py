"""Each checked article's shares of the events that it tells of.

An event's shares add up to one. It is shared equally among the articles in which the coder had
found it, or if there is none, among all that are known to tell of it. So adding a known event to
an article that had missed it adds nothing: the checkers of its other articles never see that one,
and would go on giving themselves the whole event.
"""

from collections import defaultdict
from collections.abc import Mapping, Sequence, Set
from dataclasses import dataclass
from datetime import date

# Further apart, a checker would not come upon the two as duplicates.
DAYS_APART = 7


@dataclass(frozen=True)
class FoundEvent:
    event_id: str
    country_code: str | None
    day: date | None


@dataclass(frozen=True)
class CheckedEvent(FoundEvent):
    """As it stood when someone finished an article."""

    # Tells it from the same event in other checks.
    row: str
    # The sample's articles that told of it.
    articles: Set[str]
    # Those that had been merged into it.
    former_ids: Set[str] = frozenset()
    # If an article of an earlier sample tells of it, then that sample counts it.
    is_in_earlier_sample: bool = False


def checked_shares(
    checks: Mapping[str, Sequence[CheckedEvent]], found: Mapping[str, Sequence[FoundEvent]]
) -> dict[str, dict[str, float]]:
    """By article, and by the `row` of the event's latest check, whose values hold.

    `checks` are in the order in which they were made. `found` has the events at the draw.
    """
    merged_into: dict[str, str] = {}
    latest: dict[str, CheckedEvent] = {}
    for events in checks.values():
        for event in events:
            merged_into.pop(event.event_id, None)
            merged_into |= dict.fromkeys(event.former_ids - {event.event_id}, event.event_id)
            latest[event.event_id] = event

    def surviving(event_id: str) -> str:
        while event_id in merged_into:
            event_id = merged_into[event_id]
        return event_id

    told = {key: {surviving(one.event_id) for one in events} for key, events in checks.items()}
    readers = defaultdict(set)
    for article_id, event_ids in told.items():
        for event_id in event_ids:
            readers[event_id].add(article_id)

    def had_found(article_id: str, event: CheckedEvent) -> bool:
        others = told.get(article_id, set()) - {event.event_id}
        return any(
            _are_near(one, event) and surviving(one.event_id) not in others
            for one in found.get(article_id, ())
        )

    shares: dict[str, dict[str, float]] = {article_id: {} for article_id in checks}
    for event_id, checked in readers.items():
        event = latest[event_id]
        if not event.is_in_earlier_sample:
            # Whoever has read an article knows best what it tells of.
            tellers = checked | {key for key in event.articles if key not in checks}
            sharers = {key for key in tellers if had_found(key, event)} or tellers
            for article_id in checked & sharers:
                shares[article_id][event.row] = 1 / len(sharers)
    return shares


def _are_near(one: FoundEvent, other: FoundEvent) -> bool:
    if one.country_code != other.country_code:
        return False
    if one.day and other.day:
        return abs((one.day - other.day).days) <= DAYS_APART
    return one.day == other.day
