"""What every correction does: locking its events, pinning their reports, labelling sentences."""

import hashlib
from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

from protestwire.coding.pinned import PinnedReport
from protestwire.errors import ProtestwireError
from protestwire.events.checks import Check
from protestwire.schema.events import Report
from protestwire.schema.labels import sentence_key
from protestwire.stages.verdicts import lock_printings
from protestwire.store import sentences
from protestwire.store.database import Cursor
from protestwire.store.events import event_checks, event_reports, events
from protestwire.store.events.event_checks import SignedReport
from protestwire.store.events.event_reports import Reports
from protestwire.store.labels import label_set
from protestwire.store.labels.review_labels import Answer
from protestwire.workflows.labels import reviewing

CHANGED = "This event has changed since you opened it. Look at it again, then repeat your change."

Shown = Collection[str] | None


@dataclass(frozen=True)
class Event:
    """`reports` leaves out reprints, which follow their originals."""

    check: Check
    reports: Reports
    # The articles in which a person has checked it.
    read: frozenset[str] = frozenset()

    @property
    def version(self) -> str:
        told = sorted((report.key, report.pinned_to or "") for report in self.reports.values())
        return hashlib.sha256(repr((self.check, told)).encode()).hexdigest()[:16]

    @property
    def article_ids(self) -> set[str]:
        return {report.article_id for report in self.reports.values()}

    def sharing_sentences(self, article_id: str) -> Reports:
        """The article's reports that no choice of sentences can part."""
        own = {n: one for n, one in self.reports.items() if one.article_id == article_id}
        holders = Counter(at for report in own.values() for at in report.positions)
        return {n: one for n, one in own.items() if any(holders[at] > 1 for at in one.positions)}

    def read_with(self, shown: Shown) -> frozenset[str]:
        return self.read.union(self.article_ids if shown is None else shown)

    def to_pin(self, shown: Shown) -> list[Report]:
        """The others stay in the event for as long as merging puts them there."""
        read = self.read_with(shown)
        reports = [one for one in self.reports.values() if one.pinned_to or one.article_id in read]
        if not reports:
            raise ProtestwireError(CHANGED)
        return reports


def current(cursor: Cursor, event_id: str) -> Event | None:
    if not (facts := events.facts(cursor, event_id)):
        return None
    earlier = event_checks.standing(cursor, [event_id]).get(event_id)
    check = replace(earlier, facts=facts) if earlier else Check(event_id, facts)
    pins = event_checks.pins_of(cursor, [event_id]) if earlier else ()
    read = frozenset(one.pin.report.article_id for one in pins if not one.is_inherited)
    return Event(check, event_reports.in_events(cursor, [event_id]), read)


def lock(cursor: Cursor, article_ids: Iterable[str]) -> None:
    """In everybody's order: labels, articles, events."""
    label_set.lock(cursor)
    lock_printings(cursor, article_ids)
    event_reports.lock(cursor)


def lock_events(cursor: Cursor, event_ids: Sequence[str]) -> list[str]:
    """All at once, before several corrections. Returns their articles."""
    label_set.lock(cursor)
    pinned = (one.pin.report for one in event_checks.pins_of(cursor, event_ids))
    reports = (*pinned, *event_reports.in_events(cursor, event_ids).values())
    article_ids = list({report.article_id for report in reports})
    lock(cursor, article_ids)
    return article_ids


def take(cursor: Cursor, event_ids: Sequence[str], seen: str) -> list[Event]:
    """Locked, and the first of them as the person saw it."""
    label_set.lock(cursor)
    found = [event for event_id in event_ids if (event := current(cursor, event_id))]
    article_ids = lock_events(cursor, event_ids)
    if found != [current(cursor, event_id) for event_id in event_ids] or found[0].version != seen:
        raise ProtestwireError(CHANGED)
    if events.is_unsettled(cursor, article_ids):
        raise ProtestwireError(
            "This event's articles wait for a run to finish with them. Try again after it, or "
            "start one with `protestwire events rebuild`."
        )
    return found


def read_as(cursor: Cursor, event_id: str, shown: Shown) -> Shown:
    """Whoever reads a reprint reads the report that it follows."""
    return shown and {*shown, *event_reports.originals_of(cursor, event_id, shown)}


def record(
    cursor: Cursor,
    action: str,
    description: str,
    by: str,
    former: Sequence[Event],
    parts: Mapping[Check, Collection[Report]],
    read: Collection[str],
    changed: Shown = None,
) -> int:
    """`parts` take the place of the `former` events. `read` are articles that a person has read.

    `changed` are the articles to code and label again, if not all that are pinned.
    """
    event_ids = [event.check.event_id for event in former]
    article_ids = list({report.article_id for reports in parts.values() for report in reports})
    texts = sentences.by_article(cursor, article_ids)
    elsewhere = events.other_mentions(cursor, article_ids, event_ids)

    def pin(report: Report) -> PinnedReport:
        own = texts[report.article_id]
        dismissed = (
            text for at, text in enumerate(own) if (report.article_id, at) not in elsewhere
        )
        seen = tuple(own[at] for at in report.positions)
        # A part of a report is in none of them, and comes of a split.
        homes = [one.check.event_id for one in former if report in one.reports.values()]
        came_from = next(iter(homes or event_ids), None)
        return PinnedReport(report, seen, tuple(map(sentence_key, dismissed)), came_from=came_from)

    pins = {check: [pin(report) for report in reports] for check, reports in parts.items()}
    correction_id = event_checks.record(cursor, action, description, by, event_ids, pins, read)
    apply(cursor, list(changed or event_checks.articles_of(cursor, correction_id)))
    return correction_id


def apply(cursor: Cursor, article_ids: list[str]) -> None:
    reviewing.replace_implied(cursor, article_ids, lambda: _implied_labels(cursor, article_ids))


def _implied_labels(cursor: Cursor, article_ids: list[str]) -> Iterator[reviewing.ImpliedLabel]:
    events_of = events.mention_counts(cursor, article_ids)
    for article_id, pins in event_checks.pins_in(cursor, article_ids).items():
        undecided = {text for one in pins if not one.check.teaches for text in one.pin.sentences}
        for signed in (one for one in pins if one.check.teaches and not one.is_inherited):
            for text in signed.pin.sentences:
                others = events_of.get((article_id, text), 0) - (not signed.pin.is_rejected)
                if answer := _implied(signed, is_shared=others > 0 or text in undecided):
                    yield reviewing.ImpliedLabel(article_id, text, answer, signed.at)


def _implied(signed: SignedReport, is_shared: bool) -> Answer | None:
    """A sentence of another event too stays an event sentence, of its own kind."""
    if signed.pin.is_rejected:
        return None if is_shared else Answer(False, None, signed.by)
    return Answer(True, None if is_shared else signed.check.facts.kind, signed.by)
