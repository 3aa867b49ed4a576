"""The log of corrections, as it is shown."""

from dataclasses import dataclass

from protestwire.store.database import Cursor, NamedRow, one_row, records

ACTIONS = ("confirm", "correct", "reject", "merge", "split", "add")


@dataclass(frozen=True)
class LogFilters:
    """None leaves every correction in."""

    # With the events that were merged into it.
    event_id: str | None = None
    action: str | None = None
    by: str | None = None
    is_undone: bool | None = None
    # Part of a sentence, a place, a country, a date or an id.
    words: str | None = None


def log(cursor: Cursor, filters: LogFilters, limit: int, offset: int = 0) -> list[NamedRow]:
    """The latest first, each with its first event as it was left, and a sentence of that."""
    cursor.execute(
        """SELECT * FROM (
               SELECT event_corrections.*, array_agg(event_id ORDER BY check_id) AS event_ids,
                      min(check_id) AS check_id, count(replaced_by) = 0 AS can_be_undone,
                      count(*) OVER () AS total
               FROM event_corrections JOIN event_checks USING (correction_id)
               WHERE (%(event_id)s IS NULL OR correction_id IN (
                         SELECT correction_id FROM event_checks WHERE event_id = %(event_id)s
                         OR event_id IN
                             (SELECT cited_id FROM event_ids WHERE event_id = %(event_id)s)))
                 AND coalesce(action = %(action)s, true) AND coalesce(corrected_by = %(by)s, true)
                 AND coalesce((undone_at IS NOT NULL) = %(is_undone)s, true)
                 AND (%(words)s IS NULL OR correction_id IN (
                         SELECT correction_id FROM event_checks AS one
                         LEFT JOIN countries USING (country_code)
                         LEFT JOIN pinned_reports USING (check_id)
                         WHERE strpos(lower(concat_ws(' ', event_id, one.event_date, one.place,
                                                      one.region, country,
                                                      array_to_string(sentence_texts, ' '))),
                                      lower(%(words)s)) > 0))
               GROUP BY correction_id ORDER BY correction_id DESC
               LIMIT %(limit)s OFFSET %(offset)s) AS listed,
           LATERAL (SELECT kind, event_date, date_precision, place, region, country,
                           (SELECT sentence_texts[1] FROM pinned_reports
                            WHERE check_id = listed.check_id
                            ORDER BY is_inherited, article_id, positions LIMIT 1) AS sentence
                    FROM event_checks LEFT JOIN countries USING (country_code)
                    WHERE check_id = listed.check_id) AS event
           ORDER BY correction_id DESC""",
        vars(filters) | {"limit": limit, "offset": offset},
    )
    return records(cursor)


def correctors(cursor: Cursor) -> list[str]:
    cursor.execute("SELECT DISTINCT corrected_by FROM event_corrections ORDER BY 1")
    return [name for (name,) in cursor]


def standing_count(cursor: Cursor) -> int:
    cursor.execute("SELECT count(*) FROM event_corrections WHERE undone_at IS NULL")
    return int(one_row(cursor)[0])
