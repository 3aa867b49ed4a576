"""Corrections, the state in which each left its events, and the reports that they pin."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import datetime
from typing import Any

from protestwire.coding.pinned import PinnedReport
from protestwire.events.stretches import Stretch
from protestwire.schema.events import Report
from protestwire.schema.field_types import Field, is_blank
from protestwire.schema.fields import CORRECTABLE_FIELDS, Facts
from protestwire.store.database import Cursor, one_row, records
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
class Check:
    event_id: str
    facts: Facts
    is_rejected: bool = False
    has_new_facts: bool = False
    # The names of the fields that a person has changed, and not only seen.
    corrected: tuple[str, ...] = ()

    def overrule(self, told: Facts, later: Sequence[Facts] = ()) -> Facts:
        """`later` are the reports published after all that the person saw.

        What a person cannot correct, or saw no value of, stays the articles'. And an event goes on
        after it is confirmed: its last day and its tolls follow the news, unless they were typed.
        """

        def stands(field: Field[Any]) -> bool:
            if field.name in self.corrected:
                return True
            is_outdated = field.among == "latest" and any(not is_blank(one[field]) for one in later)
            return not (is_outdated or field.name == "last_date" or is_blank(self.facts[field]))

        facts = told.as_event_of(self.facts)
        checked = {field.name: self.facts[field] for field in filter(stands, CORRECTABLE_FIELDS)}
        return replace(replace(facts, **checked), place=facts.place, confidence=1.0)


@dataclass(frozen=True)
class SignedReport:
    """`kind` is its event's."""

    pin: PinnedReport
    kind: str | None
    by: str
    at: datetime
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


def pins_of(cursor: Cursor, event_ids: Iterable[str]) -> list[PinnedReport]:
    return [signed.pin for signed in _pins(cursor, "event_id", event_ids)]


def record(
    cursor: Cursor,
    action: str,
    description: str,
    by: str,
    replacing: Sequence[str],
    checks: Mapping[Check, Sequence[PinnedReport]],
) -> int:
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
            _add_pin(cursor, check_id, pin)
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


def undo(cursor: Cursor, correction_id: int, by: str) -> str | None:
    """Returns its first event. None if it is unknown, undone already, or built upon."""
    names = {"it": correction_id, "by": by}
    cursor.execute(
        "SELECT event_id, replaced_by FROM event_checks WHERE correction_id = %(it)s"
        " ORDER BY check_id",
        names,
    )
    checks = cursor.fetchall()
    if not checks or any(replaced_by for _, replaced_by in checks):
        return None
    cursor.execute(
        """UPDATE event_checks SET replaced_by = %(it)s WHERE correction_id = %(it)s;
           UPDATE event_checks SET replaced_by = NULL
           WHERE replaced_by = %(it)s AND correction_id <> %(it)s;
           UPDATE event_corrections SET undone_by = %(by)s, undone_at = clock_timestamp()
           WHERE correction_id = %(it)s""",
        names,
    )
    return str(checks[0][0])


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


def _add_check(cursor: Cursor, correction_id: int, check: Check) -> int:
    cursor.execute(
        f"""INSERT INTO event_checks (correction_id, event_id, is_rejected, has_new_facts,
                                      corrected_fields, {FACT_COLUMNS})
            VALUES (%(correction_id)s, %(event_id)s, %(is_rejected)s, %(has_new_facts)s,
                    %(corrected_fields)s, {FACT_VALUES}) RETURNING check_id""",
        {
            "correction_id": correction_id,
            "event_id": check.event_id,
            "is_rejected": check.is_rejected,
            "has_new_facts": check.has_new_facts,
            "corrected_fields": list(check.corrected),
            **check.facts.to_row(),
        },
    )
    return int(one_row(cursor)[0])


def _add_pin(cursor: Cursor, check_id: int, pin: PinnedReport) -> None:
    cursor.execute(
        f"""INSERT INTO pinned_reports (check_id, sentence_texts, dismissed_keys, {REPORT_COLUMNS})
            VALUES (%(check_id)s, %(sentence_texts)s, %(dismissed_keys)s, {REPORT_VALUES})""",
        {
            "check_id": check_id,
            "sentence_texts": list(pin.sentences),
            "dismissed_keys": list(pin.dismissed),
            **report_row(pin.report),
        },
    )


def _standing(cursor: Cursor, where: str, values: Mapping[str, object]) -> dict[str, Check]:
    cursor.execute(
        f"""SELECT event_id, is_rejected, has_new_facts, corrected_fields, {FACT_COLUMNS}
            FROM event_checks WHERE replaced_by IS NULL AND {where}""",
        values,
    )
    checks = (
        Check(
            row["event_id"],
            Facts.from_row(row),
            row["is_rejected"],
            row["has_new_facts"],
            tuple(row["corrected_fields"]),
        )
        for row in records(cursor)
    )
    return {check.event_id: check for check in checks}


def _pins(cursor: Cursor, column: str, values: Iterable[str]) -> list[SignedReport]:
    cursor.execute(
        f"""SELECT corrected_by, corrected_at, is_inherited,
                   event_id AS pinned_to, is_rejected, article_id, positions, sentence_texts,
                   dismissed_keys, words, spans, reported_on, tie_breaker, {facts_in("pin")}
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
            kind=checks[row["pinned_to"]].facts.kind,
            by=row["corrected_by"],
            at=row["corrected_at"],
            is_inherited=row["is_inherited"],
        )
        for row in rows
    ]
