"""Events and their ids."""

from collections.abc import Iterable, Mapping, Sequence
from datetime import date

from psycopg2.extras import execute_values

from protestwire.schema.fields import Facts
from protestwire.store.database import Cursor, one_row, records
from protestwire.store.events.event_reports import HAS_SAME_TEXT, IS_LIVE
from protestwire.store.events.fact_columns import FACT_COLUMNS, FACT_VALUES, facts_in

TABLES = {"new": "events", "planned": "planned_events", "past": "background_events"}


def touched_days(
    cursor: Cursor, article_ids: Sequence[str]
) -> list[tuple[str, str, date, date | None]]:
    """Status, country and days of the articles' reports, withdrawn and corrected ones too."""
    cursor.execute(
        """SELECT DISTINCT status::text, coalesce(country_code, ''), event_date, last_date
           FROM (SELECT status, country_code, event_date, last_date FROM event_reports
                 WHERE article_id = ANY(%(ids)s)
                 UNION ALL
                 SELECT status, country_code, event_date, last_date FROM event_checks
                 WHERE check_id IN
                     (SELECT check_id FROM pinned_reports WHERE article_id = ANY(%(ids)s))) AS told
           WHERE event_date IS NOT NULL""",
        {"ids": list(article_ids)},
    )
    return list(cursor)


def facts(cursor: Cursor, event_id: str) -> Facts | None:
    cursor.execute(f"SELECT {FACT_COLUMNS} FROM all_events WHERE event_id = %s", [event_id])
    return next(map(Facts.from_row, records(cursor)), None)


def other_mentions(
    cursor: Cursor, article_ids: Sequence[str], event_ids: Sequence[str]
) -> set[tuple[str, int]]:
    """The sentences of other events. Rejected ones count, since a rejection may be undone."""
    cursor.execute(
        """SELECT article_id, unnest(positions) FROM event_reports
           WHERE article_id = ANY(%s) AND NOT is_withdrawn
             AND coalesce(event_id, pinned_to) IS NOT NULL
             AND coalesce(event_id, pinned_to) <> ALL(%s)""",
        [list(article_ids), list(event_ids)],
    )
    return set(cursor)


def mention_counts(cursor: Cursor, article_ids: Sequence[str]) -> dict[tuple[str, str], int]:
    """The number of events that each of their sentences mentions, by its text."""
    cursor.execute(
        """SELECT article_id, text, count(DISTINCT event_id)
           FROM all_event_mentions JOIN sentences USING (article_id, position)
           WHERE article_id = ANY(%s) GROUP BY 1, 2""",
        [list(article_ids)],
    )
    return {(article_id, text): number for article_id, text, number in cursor}


def is_unsettled(cursor: Cursor, article_ids: Sequence[str]) -> bool:
    """Whether their reports may be of a text that they no longer have."""
    cursor.execute(
        f"""SELECT FROM event_backlog AS waiting WHERE article_id = ANY(%s) AND stage = 'extract'
            AND NOT EXISTS (SELECT FROM event_reports JOIN sentences USING (article_id)
                            WHERE article_id = waiting.article_id AND NOT is_withdrawn
                              AND {HAS_SAME_TEXT}) LIMIT 1""",
        [list(article_ids)],
    )
    return bool(cursor.rowcount)


def oldest_first(cursor: Cursor, event_ids: Sequence[str]) -> list[str]:
    cursor.execute(
        "SELECT cited_id FROM issued_event_ids WHERE cited_id = ANY(%s) ORDER BY seniority",
        [list(event_ids)],
    )
    return [event_id for (event_id,) in cursor]


def hand_ids_to_survivors(cursor: Cursor, article_ids: Sequence[str]) -> None:
    """An event keeps its id when the report that holds it is gone, or has another status now."""
    cursor.execute(
        f"""UPDATE issued_event_ids SET report_id = survivor
            FROM event_reports AS gone LEFT JOIN all_events AS event USING (event_id),
                 LATERAL (SELECT report_id AS survivor, status = event.status AS is_as_before
                          FROM event_reports WHERE event_id = gone.event_id AND {IS_LIVE}
                          ORDER BY 2 DESC, article_id, positions LIMIT 1) AS staying
            WHERE issued_event_ids.report_id = gone.report_id AND gone.article_id = ANY(%s)
              AND (gone.is_withdrawn OR gone.is_reprint
                   OR is_as_before AND gone.status <> event.status AND gone.pinned_to IS NULL)""",
        [list(article_ids)],
    )


def holder_of(cursor: Cursor, event_id: str) -> int:
    """The report that the id goes with."""
    cursor.execute("SELECT report_id FROM issued_event_ids WHERE cited_id = %s", [event_id])
    return int(one_row(cursor)[0])


def hand_id_to(cursor: Cursor, event_id: str, report_id: int) -> None:
    cursor.execute(
        "UPDATE issued_event_ids SET report_id = %s WHERE cited_id = %s", [report_id, event_id]
    )


def ids_held(cursor: Cursor, report_ids: Iterable[int]) -> dict[int, tuple[int, str]]:
    """Each report's oldest id, after its seniority. A checked event's is not to be had."""
    cursor.execute(
        """SELECT DISTINCT ON (report_id) report_id, seniority, cited_id FROM issued_event_ids
           WHERE report_id = ANY(%s::bigint[]) AND NOT EXISTS
               (SELECT FROM event_checks WHERE event_id = cited_id AND replaced_by IS NULL)
           ORDER BY report_id, seniority""",
        [list(report_ids)],
    )
    return {report_id: (seniority, cited) for report_id, seniority, cited in cursor}


def issue(cursor: Cursor, wanted: Mapping[int, str]) -> int:
    """Returns how many were. An id that has been issued before is not issued again."""
    cursor.execute(
        """INSERT INTO issued_event_ids (report_id, cited_id, was_counted)
           SELECT *, false FROM unnest(%s::bigint[], %s::text[]) ON CONFLICT DO NOTHING""",
        [list(wanted), list(wanted.values())],
    )
    return cursor.rowcount


def add_countries(cursor: Cursor, countries: Iterable[tuple[str, str, int | None]]) -> None:
    execute_values(
        cursor, "INSERT INTO countries VALUES %s ON CONFLICT DO NOTHING", list(countries)
    )


def save(cursor: Cursor, events: Mapping[str, Facts], event_of: Mapping[int, str]) -> set[str]:
    """Returns the events that lost a report."""
    for status in {facts.status for facts in events.values()}:
        _save_in(cursor, status, {key: one for key, one in events.items() if one.status == status})
    cursor.execute(
        """WITH moving AS (
               SELECT report_id, event_id AS former, target
               FROM unnest(%s::bigint[], %s::text[]) AS _ (report_id, target)
               JOIN event_reports USING (report_id) WHERE event_id IS DISTINCT FROM target),
           copies AS (UPDATE event_reports SET event_id = target FROM moving
                      WHERE copy_of = moving.report_id AND NOT is_withdrawn)
           UPDATE event_reports SET event_id = target FROM moving
           WHERE event_reports.report_id = moving.report_id RETURNING former""",
        [list(event_of), list(event_of.values())],
    )
    return {former for (former,) in cursor if former}


def _save_in(cursor: Cursor, status: str, events: Mapping[str, Facts]) -> None:
    cursor.execute(
        "DELETE FROM all_events WHERE event_id = ANY(%s) AND status <> %s", [list(events), status]
    )
    stored, given = facts_in("stored"), facts_in("excluded")
    execute_values(
        cursor,
        f"""INSERT INTO {TABLES[status]} AS stored (event_id, {FACT_COLUMNS}) VALUES %s
            ON CONFLICT (event_id) DO UPDATE SET ({FACT_COLUMNS}) = ({given})
            WHERE ({stored}) IS DISTINCT FROM ({given})""",
        [facts.to_row() | {"event_id": event_id} for event_id, facts in events.items()],
        template=f"(%(event_id)s, {FACT_VALUES})",
    )
    if status == "new":
        cursor.execute(
            """UPDATE issued_event_ids SET was_counted = true
               WHERE cited_id = ANY(%s) AND NOT was_counted""",
            [list(events)],
        )


def of_articles(cursor: Cursor, article_ids: Sequence[str]) -> set[str]:
    """Those of their withdrawn reports too."""
    cursor.execute(
        "SELECT event_id FROM event_reports WHERE article_id = ANY(%s)", [list(article_ids)]
    )
    return {event_id for (event_id,) in cursor if event_id}


def tidy(cursor: Cursor, article_ids: Sequence[str], event_ids: Iterable[str]) -> None:
    """After a merge: reprints follow their originals, and what nothing supports is removed."""
    cursor.execute(
        f"""DELETE FROM event_reports WHERE article_id = ANY(%(ids)s) AND is_withdrawn
              AND NOT EXISTS (SELECT FROM issued_event_ids
                              WHERE report_id = event_reports.report_id);
            UPDATE event_reports AS follower
            SET event_id = (SELECT event_id FROM event_reports
                            WHERE report_id = follower.copy_of AND NOT follower.is_withdrawn)
            WHERE article_id = ANY(%(ids)s) AND (is_withdrawn OR is_reprint);
            DELETE FROM all_events WHERE event_id = ANY(%(events)s::text[]) AND NOT EXISTS
                (SELECT FROM event_reports WHERE event_id = all_events.event_id AND {IS_LIVE})""",
        {"ids": list(article_ids), "events": list(event_ids)},
    )
