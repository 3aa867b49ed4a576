"""Events that may be the same as one. They are offered, and only a person merges them."""

from dataclasses import dataclass, replace

from protestwire.events.content import likeness
from protestwire.events.merging import merge
from protestwire.schema.events import Report
from protestwire.schema.places import are_apart
from protestwire.store.database import Cursor, NamedRow
from protestwire.store.events import event_reports, events
from protestwire.store.views import event_views, overview
from protestwire.workflows.correcting.recording import Event

CANDIDATES = 20


@dataclass(frozen=True)
class Duplicate:
    # Its row of `event_details`.
    details: NamedRow
    # Whether merging would have joined the two, had they been reported as they now stand.
    is_likely: bool


def duplicates(cursor: Cursor, event: Event, limit: int) -> list[Duplicate]:
    """The likeliest first."""
    if not event.reports:
        return []
    ours = replace(next(iter(event.reports.values())), facts=event.check.facts)
    ranks = {}
    for other_id in event_views.neighbours(cursor, event.check.event_id, CANDIDATES):
        reports = event_reports.in_events(cursor, [other_id]).values()
        if reports and (facts := events.facts(cursor, other_id)):
            closest = max(reports, key=lambda report: likeness(ours.words, report.words))
            ranks[other_id] = _rank(ours, replace(closest, facts=facts))
    best = sorted(ranks, key=ranks.__getitem__, reverse=True)[:limit]
    return [Duplicate(row, ranks[row["event_id"]][0]) for row in overview.details(cursor, best)]


def _rank(ours: Report, theirs: Report) -> tuple[bool, bool, float]:
    is_near = not are_apart(ours.facts.place, theirs.facts.place)
    return len(merge([ours, theirs])) == 1, is_near, likeness(ours.words, theirs.words)
