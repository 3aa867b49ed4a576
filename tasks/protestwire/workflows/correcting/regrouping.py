"""Merging two events, and parting one."""

from collections.abc import Collection, Iterable, Sequence, Set
from dataclasses import replace
from itertools import count

from protestwire.errors import ProtestwireError
from protestwire.events.checks import Check
from protestwire.events.lineage import new_event_id
from protestwire.events.merging import facts_of
from protestwire.schema.events import Report
from protestwire.schema.fields import Facts
from protestwire.stages.extract import report_of_part
from protestwire.store.database import Cursor
from protestwire.store.events import check_history, event_checks, events
from protestwire.store.events.event_reports import Reports
from protestwire.store.sentences import SentenceKey
from protestwire.workflows.correcting import values
from protestwire.workflows.correcting.recording import Event, Shown, read_as, record, take

Parts = dict[Check, list[Report]]


def merge(
    cursor: Cursor, event_id: str, seen: str, by: str, other_id: str, shown: Shown = None
) -> str:
    """See `values.joined`. The older id stays, and is returned."""
    if other_id == event_id:
        raise ProtestwireError("That is this event. Give the id of another.")
    event, other = take(cursor, [event_id, other_id], seen)
    older, newer = events.oldest_first(cursor, [event_id, other_id])
    check = replace(values.joined(event.check, other.check), event_id=older)
    shown = read_as(cursor, event_id, shown)
    read = event.read_with(shown) | other.read_with(shown)
    description = f"Merged {newer} into {older}"
    parts = {check: (event.reports | other.reports).values()}
    correction_id = record(cursor, "merge", description, by, [event, other], parts, read)
    if taken := values.changed(event.check.facts, events.facts(cursor, older) or check.facts):
        description += f". From {other_id} came {values.names_of(taken)}"
        event_checks.amend(cursor, correction_id, description)
    return older


def split(
    cursor: Cursor,
    event_id: str,
    seen: str,
    by: str,
    leaving: Set[SentenceKey],
    whole_reports: Collection[int] = (),
    shown: Shown = None,
) -> str:
    """Those sentences become an event of their own, whose id is returned.

    Reports that share their sentences are parted by their numbers, as `whole_reports`.
    """
    (event,) = take(cursor, [event_id], seen)
    staying: Reports = {}
    moved: Reports = {}
    for number, report in event.reports.items():
        own = set(report.positions)
        gone = {at for at in own if number in whole_reports or (report.article_id, at) in leaving}
        for part, positions in ((staying, own - gone), (moved, gone)):
            if positions:
                part[number] = _part(cursor, report, positions)
    if not staying or not moved:
        raise ProtestwireError("Tick the sentences of the other event, and leave some unticked.")
    kept, new = _halves(cursor, event, staying, moved, _ids(cursor, event_id, staying, moved))
    parts = {kept: staying.values(), new: moved.values()}
    description = f"Split {new.event_id} off {kept.event_id}"
    record(cursor, "split", description, by, [event], parts, event.read_with(shown))
    return new.event_id


def separate(cursor: Cursor, event_id: str, seen: str, by: str, article_id: str) -> str:
    """The article tells of another event than the rest do. Returns that event's id."""
    (event,) = take(cursor, [event_id], seen)
    leaving = read_as(cursor, event_id, [article_id]) or ()
    if not event.article_ids.difference(leaving):
        raise ProtestwireError("No other article tells of this event.")
    new, parts = parted(cursor, event, leaving)
    description = f"Split {new.event_id} off {event_id}"
    record(cursor, "split", description, by, [event], parts, event.read_with(leaving))
    return new.event_id


def parted(cursor: Cursor, event: Event, leaving: Collection[str]) -> tuple[Check, Parts]:
    """The check of those articles' reports, and all that is to be pinned.

    The rest keeps the event's id, and is checked only if it was so in another article.
    """
    moved = {n: one for n, one in event.reports.items() if one.article_id in leaving}
    staying = {n: one for n, one in event.reports.items() if n not in moved}
    if not moved:
        raise ProtestwireError("That article no longer tells of this event.")
    event_id = event.check.event_id
    ids = event_id, _own_id(cursor, moved, moved.keys(), event_id)
    if events.holder_of(cursor, event_id) in moved:
        events.hand_id_to(cursor, event_id, next(iter(staying)))
    kept, new = _halves(cursor, event, staying, moved, ids)
    pinned = [report for report in staying.values() if report.pinned_to]
    return new, {new: list(moved.values())} | ({kept: pinned} if pinned else {})


def issue_id(cursor: Cursor, number: int, report: Report) -> str:
    wanted = (new_event_id(report, attempt) for attempt in count())
    return next(new_id for new_id in wanted if events.issue(cursor, {number: new_id}))


def _halves(
    cursor: Cursor, event: Event, staying: Reports, moved: Reports, ids: tuple[str, str]
) -> tuple[Check, Check]:
    """A corrected value goes with the sentences that it was given for, and else stays."""
    history = check_history.lineage(cursor, event.check.event_id)
    ours, theirs = (_last_of_its_own(history, half.values()) for half in (staying, moved))
    kept, new = Check(ids[0], _facts(staying.values())), Check(ids[1], _facts(moved.values()))
    for_the_other = theirs.corrected if theirs else ()
    for_both = [
        name
        for name in event.check.corrected
        if name not in for_the_other
        or (theirs and getattr(theirs.facts, name) != getattr(event.check.facts, name))
    ]
    if ours:
        kept = _corrected_as(kept, ours, ours.corrected)
    if theirs:
        new = _corrected_as(new, theirs, theirs.corrected)
    return _corrected_as(kept, event.check, for_both), new


def _last_of_its_own(
    history: Iterable[tuple[Check, Sequence[Report]]], half: Iterable[Report]
) -> Check | None:
    """Of the checks that pinned nothing but this half's sentences."""
    told = {(one.article_id, at, one.facts.place) for one in half for at in one.positions}
    for check, pinned in history:
        if told >= {(r.article_id, at, r.facts.place) for r in pinned for at in r.positions}:
            return check
    return None


def _corrected_as(check: Check, source: Check, names: Sequence[str]) -> Check:
    corrected = tuple(sorted({*check.corrected, *names}))
    facts = values.with_values(check.facts, source.facts, names)
    return replace(check, facts=facts, corrected=corrected, has_new_facts=bool(corrected))


def _part(cursor: Cursor, report: Report, positions: Set[int]) -> Report:
    if report.is_added or len(positions) == len(report.positions):
        return replace(report, positions=tuple(sorted(positions)))
    return report_of_part(cursor, report, sorted(positions))


def _facts(reports: Iterable[Report]) -> Facts:
    return facts_of(sorted(reports, key=lambda report: (_is_undated(report.facts), report.key)))


def _is_undated(facts: Facts) -> bool:
    return not facts.when or facts.is_date_assumed


def _ids(cursor: Cursor, event_id: str, staying: Reports, moved: Reports) -> tuple[str, str]:
    """Two events that were merged get their own ids back, whichever is split off."""
    whole = moved.keys() - staying.keys()
    if events.holder_of(cursor, event_id) in whole and (
        own := _held(cursor, staying.keys(), event_id)
    ):
        return own, event_id
    return event_id, _own_id(cursor, moved, whole, event_id)


def _own_id(cursor: Cursor, moved: Reports, whole: Iterable[int], event_id: str) -> str:
    return _held(cursor, whole, event_id) or issue_id(cursor, *next(iter(moved.items())))


def _held(cursor: Cursor, numbers: Iterable[int], but: str) -> str | None:
    """The oldest id that the reports had before they were merged."""
    held = sorted(events.ids_held(cursor, numbers).values())
    return next((event_id for _, event_id in held if event_id != but), None)
