"""Corrections, the state in which each left its events, and the reports that they pin."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import astuple, dataclass, replace
from datetime import datetime

from protestwire.events.pins import Pin
from protestwire.events.reports import Facts, Report
from protestwire.store import event_reports
from protestwire.store.database import Cursor, one_row
from protestwire.store.event_reports import Stretch, fact_row, facts_from
from protestwire.store.fact_columns import FACT_COLUMNS, facts_in


@dataclass(frozen=True)
class Check:
    event_id: str
    facts: Facts
    is_rejected: bool = False
    has_new_facts: bool = False

    def overrule(self, told: Facts) -> Facts:
        """Sizes and actors stay the articles'."""
        return replace(
            self.facts,
            size=told.size,
            organisations=told.organisations,
            participants=told.participants,
            confidence=1.0,
        )


@dataclass(frozen=True)
class SignedPin:
    """`kind` is its event's."""

    pin: Pin
    kind: str | None
    by: str
    at: datetime
    is_inherited: bool


def standing(cursor: Cursor, event_ids: Iterable[str]) -> dict[str, Check]:
    return _standing(cursor, "event_id = ANY(%s)", [list(event_ids)])


def corrected_reports(cursor: Cursor, stretch: Stretch) -> list[Report]:
    """Pinned reports with their event's new kind, date and place, if those are in the stretch."""
    checks = _standing(
        cursor,
        """has_new_facts AND NOT is_rejected AND coalesce(kind, '') = %s
           AND coalesce(country_code, '') = %s AND event_date BETWEEN %s AND %s""",
        astuple(stretch),
    )
    reports = event_reports.pinned_to(cursor, checks).values() if checks else ()
    return [replace(one, facts=checks[str(one.pinned_to)].overrule(one.facts)) for one in reports]


def pins_in(cursor: Cursor, article_ids: Iterable[str]) -> dict[str, list[SignedPin]]:
    by_article = defaultdict(list)
    for signed in _pins(cursor, "article_id", article_ids):
        by_article[signed.pin.report.article_id].append(signed)
    return dict(by_article)


def pins_of(cursor: Cursor, event_ids: Iterable[str]) -> list[Pin]:
    return [signed.pin for signed in _pins(cursor, "event_id", event_ids)]


def record(
    cursor: Cursor,
    action: str,
    description: str,
    by: str,
    replacing: Sequence[str],
    checks: Mapping[Check, Sequence[Pin]],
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
        flags = check.is_rejected, check.has_new_facts
        cursor.execute(
            f"""INSERT INTO event_checks
                    (correction_id, event_id, is_rejected, has_new_facts, {FACT_COLUMNS})
                VALUES %s RETURNING check_id""",
            [(correction_id, check.event_id, *flags, *fact_row(check.facts))],
        )
        (check_id,) = one_row(cursor)
        for pin in pins:
            report = pin.report
            lists = report.positions, pin.sentences, pin.dismissed, sorted(report.words)
            cursor.execute(
                f"""INSERT INTO pinned_reports (check_id, article_id, positions, sentence_texts,
                                                dismissed_keys, words, {FACT_COLUMNS})
                    VALUES %s""",
                [(check_id, report.article_id, *map(list, lists), *fact_row(report.facts))],
            )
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


def _standing(cursor: Cursor, where: str, values: Sequence[object]) -> dict[str, Check]:
    cursor.execute(
        f"""SELECT event_id, is_rejected, has_new_facts, {FACT_COLUMNS} FROM event_checks
            WHERE replaced_by IS NULL AND {where}""",
        values,
    )
    return {
        event_id: Check(event_id, facts_from(row), is_rejected, has_new_facts)
        for event_id, is_rejected, has_new_facts, *row in cursor
    }


def _pins(cursor: Cursor, column: str, values: Iterable[str]) -> list[SignedPin]:
    cursor.execute(
        f"""SELECT checked.kind, corrected_by, corrected_at, is_inherited, event_id, is_rejected,
                   article_id, positions, sentence_texts, dismissed_keys, words, {facts_in("pin")}
            FROM pinned_reports AS pin JOIN event_checks AS checked USING (check_id)
            JOIN event_corrections USING (correction_id)
            WHERE replaced_by IS NULL AND {column} = ANY(%s) ORDER BY check_id, positions""",
        [list(values)],
    )
    found = []
    for kind, by, at, is_inherited, event_id, is_rejected, article_id, *rest in cursor:
        positions, sentences, dismissed, words = map(tuple, rest[:4])
        report = Report(article_id, positions, frozenset(words), facts_from(rest[4:]), event_id)
        found.append(
            SignedPin(Pin(report, sentences, dismissed, is_rejected), kind, by, at, is_inherited)
        )
    return found
