"""A person's corrections of events.

Each pins the reports that the person saw, labels their sentences, and finds the events of those
articles again, all in the caller's transaction. `seen` is the `Event.version` that was on screen.
"""

import hashlib
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence, Set
from dataclasses import dataclass, replace
from itertools import count
from typing import Any

from protestwire.coding.pinned import PinnedReport
from protestwire.errors import ProtestwireError
from protestwire.events.lineage import new_event_id
from protestwire.events.merging import facts_of
from protestwire.places.typed import written
from protestwire.schema.dates import EventDate
from protestwire.schema.events import Report
from protestwire.schema.field_types import Field, OneOf, is_blank
from protestwire.schema.fields import CORRECTABLE_FIELDS, Facts
from protestwire.schema.labels import sentence_key
from protestwire.schema.places import Place
from protestwire.stages.extract import report_of_part
from protestwire.stages.verdicts import lock_printings
from protestwire.store import sentences
from protestwire.store.database import Cursor
from protestwire.store.events import event_checks, event_reports, events
from protestwire.store.events.event_checks import Check
from protestwire.store.events.event_reports import Reports
from protestwire.store.labels import label_set
from protestwire.store.labels.review_labels import Answer
from protestwire.store.sentences import SentenceKey
from protestwire.workflows.labels import reviewing

CHANGED = "This event has changed since you opened it. Look at it again, then repeat your change."


@dataclass(frozen=True)
class Event:
    """`reports` leaves out reprints, which follow their originals."""

    check: Check
    reports: Reports

    @property
    def version(self) -> str:
        told = sorted((report.key, report.pinned_to or "") for report in self.reports.values())
        return hashlib.sha256(repr((self.check, told)).encode()).hexdigest()[:16]


def current(cursor: Cursor, event_id: str) -> Event | None:
    if not (facts := events.facts(cursor, event_id)):
        return None
    earlier = event_checks.standing(cursor, [event_id]).get(event_id)
    check = replace(earlier, facts=facts) if earlier else Check(event_id, facts)
    return Event(check, event_reports.in_events(cursor, [event_id]))


def confirm(cursor: Cursor, event_id: str, seen: str, by: str) -> None:
    (event,) = _take(cursor, [event_id], seen)
    _record(cursor, "confirm", "Confirmed", by, [event], {event.check: event.reports.values()})


def reject(cursor: Cursor, event_id: str, seen: str, by: str) -> None:
    (event,) = _take(cursor, [event_id], seen)
    check = replace(event.check, is_rejected=True)
    _record(cursor, "reject", "Rejected", by, [event], {check: event.reports.values()})


def correct(cursor: Cursor, event_id: str, seen: str, by: str, facts: Facts) -> None:
    """Takes the correctable fields of `facts`."""
    (event,) = _take(cursor, [event_id], seen)
    stored = event.check.facts
    changed = [field for field in CORRECTABLE_FIELDS if facts[field] != stored[field]]
    if not changed:
        raise ProtestwireError("Nothing is changed. If the event is right as it is, confirm it.")
    if facts.last_date and not (facts.when and facts.when.day < facts.last_date):
        if facts.last_date != stored.last_date:
            raise ProtestwireError(
                "The last date must be after the date. Leave it blank for an event of one day."
            )
        facts = replace(facts, last_date=None)
    if facts.place != stored.place:
        basis = "correction" if facts.place else None
        facts = replace(facts, place_as_written=None, place_basis=basis)
    changes = [
        f"the {field.label.lower()} from {old} to {new}"
        for field in CORRECTABLE_FIELDS
        if (old := _described(field, stored)) != (new := _described(field, facts))
    ]
    corrected = tuple(sorted({*event.check.corrected, *(field.name for field in changed)}))
    check = replace(event.check, facts=facts, has_new_facts=True, corrected=corrected)
    description = f"Changed {'; '.join(changes) or 'the coordinates'}"
    _record(cursor, "correct", description, by, [event], {check: event.reports.values()})


def merge(cursor: Cursor, event_id: str, seen: str, by: str, other_id: str) -> str:
    """The first event's facts win, and the older id, which is returned."""
    if other_id == event_id:
        raise ProtestwireError("That is this event. Give the id of another.")
    event, other = _take(cursor, [event_id, other_id], seen)
    older, newer = events.oldest_first(cursor, [event_id, other_id])
    check = replace(_joined(event.check, other.check), event_id=older)
    reports = (event.reports | other.reports).values()
    _record(cursor, "merge", f"Merged {newer} into {older}", by, [event, other], {check: reports})
    return older


def split(cursor: Cursor, event_id: str, seen: str, by: str, leaving: Set[SentenceKey]) -> str:
    """Those sentences become an event of their own, whose id is returned."""
    (event,) = _take(cursor, [event_id], seen)
    staying: Reports = {}
    moved: Reports = {}
    for number, report in event.reports.items():
        gone = {at for at in report.positions if (report.article_id, at) in leaving}
        for part, positions in ((staying, set(report.positions) - gone), (moved, gone)):
            if positions:
                part[number] = _part(cursor, report, positions)
    if not staying or not moved:
        raise ProtestwireError("Tick the sentences of the other event, and leave some unticked.")
    kept = replace(event.check, facts=_left_of(event.check, _facts(staying.values())))
    whole = moved.keys() - staying.keys()
    new = Check(_id_for(cursor, moved, whole, event_id), _facts(moved.values()))
    parts = {kept: staying.values(), new: moved.values()}
    _record(cursor, "split", f"Split {new.event_id} off {event_id}", by, [event], parts)
    return new.event_id


def undo(cursor: Cursor, correction_id: int, by: str) -> str:
    """Returns its event."""
    label_set.lock(cursor)
    article_ids = event_checks.articles_of(cursor, correction_id)
    lock_printings(cursor, article_ids)
    event_reports.lock(cursor)
    if not (event_id := event_checks.undo(cursor, correction_id, by)):
        raise ProtestwireError(
            "That correction is undone already, or a later one builds on it. Undo the later first."
        )
    _apply(cursor, article_ids)
    return event_id


def _take(cursor: Cursor, event_ids: Sequence[str], seen: str) -> list[Event]:
    """Locked in everybody's order: labels, articles, events."""
    label_set.lock(cursor)
    before = [current(cursor, event_id) for event_id in event_ids]
    found = [event for event in before if event]
    pinned = (pin.report for pin in event_checks.pins_of(cursor, event_ids))
    reports = [*pinned, *(report for event in found for report in event.reports.values())]
    lock_printings(cursor, (report.article_id for report in reports))
    event_reports.lock(cursor)
    after = [current(cursor, event_id) for event_id in event_ids]
    if found != after or found[0].version != seen:
        raise ProtestwireError(CHANGED)
    if events.is_unsettled(cursor, [report.article_id for report in reports]):
        raise ProtestwireError(
            "This event's articles wait for a run to finish with them. Try again after it, or "
            "start one with `protestwire events rebuild`."
        )
    return found


def _record(
    cursor: Cursor,
    action: str,
    description: str,
    by: str,
    former: Sequence[Event],
    parts: Mapping[Check, Collection[Report]],
) -> None:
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
        return PinnedReport(report, seen, tuple(map(sentence_key, dismissed)))

    merged_before = events.merged_into(cursor, event_ids)
    pins = {check: [pin(report) for report in reports] for check, reports in parts.items()}
    correction_id = event_checks.record(cursor, action, description, by, event_ids, pins)
    _apply(cursor, event_checks.articles_of(cursor, correction_id))
    merged = events.merged_into(cursor, [check.event_id for check in parts])
    if joined := sorted(merged - merged_before - set(event_ids)):
        matching = f"{description}. It then matched, and took in, {', '.join(joined)}"
        event_checks.amend(cursor, correction_id, matching)


def _apply(cursor: Cursor, article_ids: list[str]) -> None:
    reviewing.replace_implied(cursor, article_ids, lambda: _implied_labels(cursor, article_ids))


def _implied_labels(cursor: Cursor, article_ids: list[str]) -> Iterator[reviewing.ImpliedLabel]:
    events_of = events.mention_counts(cursor, article_ids)
    for article_id, signed_pins in event_checks.pins_in(cursor, article_ids).items():
        for signed in signed_pins:
            for text in () if signed.is_inherited else signed.pin.sentences:
                # A sentence of another event too stays an event sentence, of its own kind.
                is_event = not signed.pin.is_rejected
                is_shared = events_of.get((article_id, text), 0) > is_event
                if is_event or not is_shared:
                    kind = signed.kind if is_event and not is_shared else None
                    answer = Answer(is_event, kind, signed.by)
                    yield reviewing.ImpliedLabel(article_id, text, answer, signed.at)


def _part(cursor: Cursor, report: Report, positions: Set[int]) -> Report:
    if len(positions) == len(report.positions):
        return report
    return report_of_part(cursor, report, sorted(positions))


def _facts(reports: Iterable[Report]) -> Facts:
    return facts_of(sorted(reports, key=lambda report: (_is_undated(report.facts), report.key)))


def _joined(check: Check, other: Check) -> Check:
    """With what only the other knows."""
    ours, theirs = check.facts, other.facts
    filled = {
        field.name: field.filled(ours[field], theirs[field])
        for field in CORRECTABLE_FIELDS
        if field.name not in check.corrected or not is_blank(ours[field])
    }
    facts = replace(ours, **filled)
    if facts.place != ours.place:
        facts = replace(
            facts, place_as_written=theirs.place_as_written, place_basis=theirs.place_basis
        )
    if facts.last_date and not (facts.when and facts.when.day < facts.last_date):
        facts = replace(facts, last_date=None)
    taken = (name for name in other.corrected if getattr(facts, name) == getattr(theirs, name))
    return replace(
        check,
        facts=facts,
        has_new_facts=check.has_new_facts or other.has_new_facts,
        corrected=tuple(sorted({*check.corrected, *taken})),
    )


def _left_of(check: Check, told: Facts) -> Facts:
    """After a split: what its remaining sentences tell, but for what a person has corrected."""
    if not check.has_new_facts:
        return told
    corrected = {name: getattr(check.facts, name) for name in check.corrected}
    return replace(told.as_event_of(check.facts), **corrected)


def _is_undated(facts: Facts) -> bool:
    return not facts.when or facts.is_date_assumed


def _id_for(cursor: Cursor, moved: Reports, whole: Set[int], event_id: str) -> str:
    """An id that the reports had before they were merged, or else a new one."""
    for _, held in sorted(events.ids_held(cursor, whole).values()):
        if held != event_id:
            return held
    number, report = next(iter(moved.items()))
    wanted = (new_event_id(report, attempt) for attempt in count())
    return next(new_id for new_id in wanted if events.issue(cursor, {number: new_id}))


def _described(field: Field[Any], facts: Facts) -> str:
    match value := facts[field]:
        case None:
            return "none" if isinstance(field, OneOf) else "unknown"
        case EventDate():
            return f"{value.when.day} ({value.precision})"
        case Place():
            return written(value)
        case bool():
            return "yes" if value else "no"
        case tuple():
            return ", ".join(value) or "none"
        case _:
            return str(value)
