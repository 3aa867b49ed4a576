"""Corrections, the state in which each left its events, and the reports that they pin."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import datetime

from protestwire.coding.pinned import PinnedReport
from protestwire.events.checks import Check
from protestwire.events.stretches import Stretch
from protestwire.schema.events import Report
from protestwire.schema.fields import Facts
from protestwire.store.database import Cursor, NamedRow, one_row, records
from protestwire.store.events import event_reports
from protestwire.store.events.event_reports import (
    IS_IN_STRETCH,
    report_from,
    report_row,
    stretch_values,
)
from protestwire.store.events.fact_columns import (
    FACT_COLUMNS,
    FACT_VALUES,
    REPORT_COLUMNS,
    REPORT_VALUES,
    facts_in,
)


@dataclass(frozen=True)
class SignedReport:
    pin: PinnedReport
    check: Check
    by: str
    at: datetime
    # Then nobody has read it.
    is_inherited: bool


def standing(cursor: Cursor, event_ids: Iterable[str]) -> dict[str, Check]:
    return _standing(cursor, "event_id = ANY(%(ids)s)", {"ids": list(event_ids)})


def corrected_reports(cursor: Cursor, stretch: Stretch) -> list[Report]:
    """Pinned reports with their event's new kind, date and place, if those are in the stretch."""
    where = f"has_new_facts AND NOT is_rejected AND {IS_IN_STRETCH}"
    checks = _standing(cursor, where, stretch_values(stretch))
    reports = event_reports.pinned_to(cursor, checks).values() if checks else ()
    return [replace(one, facts=checks[str(one.pinned_to)].overrule(one.facts)) for one in reports]


def pins_in(cursor: Cursor, article_ids: Iterable[str]) -> dict[str, list[SignedReport]]:
    by_article = defaultdict(list)
    for signed in _pins(cursor, "article_id", article_ids):
        by_article[signed.pin.report.article_id].append(signed)
    return dict(by_article)


def pins_of(cursor: Cursor, event_ids: Iterable[str]) -> list[SignedReport]:
    return _pins(cursor, "event_id", event_ids)


def record(
    cursor: Cursor,
    action: str,
    description: str,
    by: str,
    replacing: Sequence[str],
    checks: Mapping[Check, Sequence[PinnedReport]],
    read: Collection[str],
) -> int:
    """`read` are the articles that a person has read."""
    cursor.execute(
        """INSERT INTO event_corrections (action, description, corrected_by) VALUES (%s, %s, %s)
           RETURNING correction_id""",
        [action, description, by],
    )
    (correction_id,) = one_row(cursor)
    cursor.execute(
        "UPDATE event_checks SET replaced_by = %s WHERE event_id = ANY(%s) AND replaced_by IS NULL",
        [correction_id, list(replacing)],
    )
    for check, pins in checks.items():
        check_id = _add_check(cursor, correction_id, check)
        for pin in pins:
            _add_pin(cursor, check_id, pin, pin.report.article_id not in read)
    return int(correction_id)


def amend(cursor: Cursor, correction_id: int, description: str) -> None:
    cursor.execute(
        "UPDATE event_corrections SET description = %s WHERE correction_id = %s",
        [description, correction_id],
    )


def articles_of(cursor: Cursor, correction_id: int) -> list[str]:
    cursor.execute(
        """SELECT DISTINCT article_id FROM event_checks JOIN pinned_reports USING (check_id)
           WHERE %s IN (correction_id, replaced_by)""",
        [correction_id],
    )
    return [article_id for (article_id,) in cursor]


def undo(cursor: Cursor, correction_id: int, by: str) -> list[str]:
    """Returns its events, or none if it is unknown, undone already, or built upon."""
    names = {"it": correction_id, "by": by}
    cursor.execute(
        "SELECT event_id, replaced_by FROM event_checks WHERE correction_id = %(it)s"
        " ORDER BY check_id",
        names,
    )
    checks = cursor.fetchall()
    if not checks or any(replaced_by for _, replaced_by in checks):
        return []
    cursor.execute(
        """UPDATE event_checks SET replaced_by = %(it)s WHERE correction_id = %(it)s;
           UPDATE event_checks SET replaced_by = NULL
           WHERE replaced_by = %(it)s AND correction_id <> %(it)s;
           UPDATE event_corrections SET undone_by = %(by)s, undone_at = clock_timestamp()
           WHERE correction_id = %(it)s;
           UPDATE event_reports AS report SET event_id = (
               SELECT came_from FROM pinned_reports AS pin
               WHERE (pin.check_id, pin.article_id) = (checked.check_id, report.article_id)
               ORDER BY pin.positions <> report.positions, NOT pin.positions && report.positions,
                        pin.place IS DISTINCT FROM report.place,
                        pin.tie_breaker <> report.tie_breaker, is_inherited LIMIT 1)
           FROM event_checks AS checked
           WHERE correction_id = %(it)s AND pinned_to = checked.event_id AND NOT is_withdrawn""",
        names,
    )
    return [event_id for event_id, _ in checks]


def place_pinned(cursor: Cursor, article_ids: Sequence[str]) -> set[str]:
    """Pinned reports go to their events, and hold those events' ids.

    Returns the events that they are or were in.
    """
    cursor.execute(
        """SELECT pinned_to, event_id FROM event_reports
           WHERE article_id = ANY(%s) AND pinned_to IS NOT NULL""",
        [list(article_ids)],
    )
    touched = {event_id for pair in cursor for event_id in pair if event_id}
    cursor.execute(
        """UPDATE event_reports SET event_id = CASE WHEN NOT is_rejected THEN pinned_to END
           FROM event_checks AS checked
           WHERE pinned_to = ANY(%(ids)s) AND NOT is_withdrawn
             AND checked.event_id = pinned_to AND replaced_by IS NULL;
           UPDATE issued_event_ids SET report_id = reports[1]
           FROM (SELECT pinned_to, array_agg(report_id ORDER BY article_id, positions) AS reports
                 FROM event_reports WHERE pinned_to = ANY(%(ids)s) AND NOT is_withdrawn
                 GROUP BY 1) AS pinned
           WHERE cited_id = pinned_to AND report_id <> ALL(reports)""",
        {"ids": list(touched)},
    )
    return touched


def check_from(row: NamedRow) -> Check:
    return Check(
        row["event_id"],
        Facts.from_row(row),
        row["rejection_reason"],
        row["has_new_facts"],
        tuple(row["corrected_fields"]),
    )


def _add_check(cursor: Cursor, correction_id: int, check: Check) -> int:
    cursor.execute(
        f"""INSERT INTO event_checks (correction_id, event_id, is_rejected, rejection_reason,
                                      has_new_facts, corrected_fields, {FACT_COLUMNS})
            VALUES (%(correction_id)s, %(event_id)s, %(is_rejected)s, %(rejection_reason)s,
                    %(has_new_facts)s, %(corrected_fields)s, {FACT_VALUES}) RETURNING check_id""",
        {
            "correction_id": correction_id,
            "event_id": check.event_id,
            "is_rejected": check.is_rejected,
            "rejection_reason": check.rejection,
            "has_new_facts": check.has_new_facts,
            "corrected_fields": list(check.corrected),
            **check.facts.to_row(),
        },
    )
    return int(one_row(cursor)[0])


def _add_pin(cursor: Cursor, check_id: int, pin: PinnedReport, is_inherited: bool) -> None:
    cursor.execute(
        f"""INSERT INTO pinned_reports
                (check_id, is_inherited, came_from, sentence_texts, dismissed_keys,
                 {REPORT_COLUMNS})
            VALUES (%(check_id)s, %(is_inherited)s, %(came_from)s, %(sentence_texts)s,
                    %(dismissed_keys)s, {REPORT_VALUES})""",
        {
            "is_inherited": is_inherited,
            "came_from": pin.came_from,
            "check_id": check_id,
            "sentence_texts": list(pin.sentences),
            "dismissed_keys": list(pin.dismissed),
            **report_row(pin.report),
        },
    )


def _standing(cursor: Cursor, where: str, values: Mapping[str, object]) -> dict[str, Check]:
    cursor.execute(f"SELECT * FROM event_checks WHERE replaced_by IS NULL AND {where}", values)
    return {row["event_id"]: check_from(row) for row in records(cursor)}


def _pins(cursor: Cursor, column: str, values: Iterable[str]) -> list[SignedReport]:
    cursor.execute(
        f"""SELECT corrected_by, corrected_at, is_inherited,
                   event_id AS pinned_to, is_rejected, article_id, positions, sentence_texts,
                   dismissed_keys, words, spans, reported_on, tie_breaker, is_added,
                   {facts_in("pin")}
            FROM pinned_reports AS pin JOIN event_checks AS checked USING (check_id)
            JOIN event_corrections USING (correction_id)
            WHERE replaced_by IS NULL AND {column} = ANY(%s) ORDER BY check_id, positions""",
        [list(values)],
    )
    rows = records(cursor)
    checks = standing(cursor, {row["pinned_to"] for row in rows}) if rows else {}
    return [
        SignedReport(
            pin=PinnedReport(
                report=report_from(row),
                sentences=tuple(row["sentence_texts"]),
                dismissed=tuple(row["dismissed_keys"]),
                is_rejected=row["is_rejected"],
                checked_place=checks[row["pinned_to"]].facts.place,
            ),
            check=checks[row["pinned_to"]],
            by=row["corrected_by"],
            at=row["corrected_at"],
            is_inherited=row["is_inherited"],
        )
        for row in rows
    ]
