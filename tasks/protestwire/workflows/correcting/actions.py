"""Confirming, correcting, rejecting and adding an event, and taking a correction back."""

from collections.abc import Collection
from dataclasses import replace

from protestwire import lang
from protestwire.errors import ProtestwireError
from protestwire.events.checks import Check
from protestwire.events.content import content_words
from protestwire.places.typed import written
from protestwire.schema.categories import REJECTION_REASONS
from protestwire.schema.events import Report
from protestwire.schema.fields import Facts
from protestwire.store.database import Cursor
from protestwire.store.events import event_checks, event_reports, events
from protestwire.store.labels import label_set
from protestwire.store.views import article_texts
from protestwire.workflows.correcting import recording, regrouping, values
from protestwire.workflows.correcting.recording import Shown, read_as, record, take


def confirm(cursor: Cursor, event_id: str, seen: str, by: str, shown: Shown = None) -> None:
    """It is not recorded again while there is nothing new to confirm."""
    (event,) = take(cursor, [event_id], seen)
    shown = read_as(cursor, event_id, shown)
    reports, read = event.to_pin(shown), event.read_with(shown)
    is_read = all(one.pinned_to for one in reports) and read & event.article_ids <= event.read
    if not (is_read and event.check.facts.confidence == 1):
        record(cursor, "confirm", "Confirmed", by, [event], {event.check: reports}, read, shown)


def correct(
    cursor: Cursor, event_id: str, seen: str, by: str, facts: Facts, shown: Shown = None
) -> None:
    """Takes the correctable fields of `facts`."""
    (event,) = take(cursor, [event_id], seen)
    stored, shown = event.check.facts, read_as(cursor, event_id, shown)
    if not (changed := values.changed(stored, facts)):
        raise ProtestwireError("Nothing is changed. If the event is right as it is, confirm it.")
    facts = values.accepted(stored, facts, (one.published_on for one in event.reports.values()))
    corrected = tuple(sorted({*event.check.corrected, *(field.name for field in changed)}))
    check = replace(event.check, facts=facts, has_new_facts=True, corrected=corrected)
    description = f"Changed {values.changes_in_words(stored, facts)}"
    parts = {check: event.to_pin(shown)}
    record(cursor, "correct", description, by, [event], parts, event.read_with(shown))


def reject(
    cursor: Cursor,
    event_id: str,
    seen: str,
    by: str,
    reason: str = "no_event",
    shown: Shown = None,
    *,
    only_in: str | None = None,
) -> None:
    """With `only_in`, that article does not tell of it, and the event stays with its others."""
    if reason not in REJECTION_REASONS:
        raise ProtestwireError("Say why it is rejected.")
    (event,) = take(cursor, [event_id], seen)
    description = f"Rejected: {REJECTION_REASONS[reason]}"
    leaving = read_as(cursor, event_id, [only_in]) if only_in else None
    if leaving and event.article_ids.difference(leaving):
        check, parts = regrouping.parted(cursor, event, leaving)
        parts[replace(check, rejection=reason)] = parts.pop(check)
        description += f". Its other articles remain as {event_id}"
    else:
        parts = {replace(event.check, rejection=reason): list(event.reports.values())}
    read = event.read_with(leaving or shown)
    record(cursor, "reject", description, by, [event], parts, read)


def add(cursor: Cursor, article_id: str, positions: Collection[int], by: str, facts: Facts) -> str:
    """An event that the models missed in those sentences. Returns its id.

    It takes the correctable fields of `facts`, and joins no other event until a person merges them.
    """
    recording.lock(cursor, [article_id])
    report = added_report(cursor, article_id, positions, facts)
    ((number, _),) = event_reports.add(cursor, [report]).items()
    event_id = regrouping.issue_id(cursor, number, report)
    given = values.changed(values.NOTHING_KNOWN, report.facts)
    corrected = tuple(sorted(field.name for field in given))
    check = Check(event_id, report.facts, has_new_facts=True, corrected=corrected)
    record(cursor, "add", "Added", by, [], {check: [report]}, [article_id])
    return event_id


def added_report(
    cursor: Cursor, article_id: str, positions: Collection[int], facts: Facts
) -> Report:
    """It stores nothing."""
    if not (article := article_texts.article(cursor, article_id)):
        raise ProtestwireError("That article is no longer stored.")
    texts = {sentence.position: sentence.text for sentence in article.sentences}
    if not positions or not texts.keys() >= set(positions):
        raise ProtestwireError(f"Say which sentences tell of it, from 1 to {len(texts)}.")
    if not facts.kind:
        raise ProtestwireError("Choose the event's kind.")
    facts = values.accepted(values.NOTHING_KNOWN, facts, [article.published_on])
    held = tuple(sorted(set(positions)))
    place_words = set(written(facts.place).lower().replace(",", " ").split())
    words = content_words((texts[at] for at in held), place_words, lang.default())
    return Report(article_id, held, words, facts, published_on=article.published_on, is_added=True)


def undo(cursor: Cursor, correction_id: int, by: str) -> str:
    """Returns its event."""
    label_set.lock(cursor)
    article_ids = event_checks.articles_of(cursor, correction_id)
    recording.lock(cursor, article_ids)
    if not (event_ids := event_checks.undo(cursor, correction_id, by)):
        raise ProtestwireError(
            "That correction is undone already, or a later one builds on it. Undo the later first."
        )
    recording.apply(cursor, article_ids)
    events.tidy(cursor, [], event_ids)
    return event_ids[0]
