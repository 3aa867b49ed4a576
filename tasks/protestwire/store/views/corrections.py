"""The log of corrections, as it is shown."""

from protestwire.store.database import Cursor, NamedRow, one_row, records


def log(cursor: Cursor, limit: int, offset: int = 0, event_id: str | None = None) -> list[NamedRow]:
    """The latest first. An event's includes those of the events that were merged into it."""
    cursor.execute(
        """SELECT event_corrections.*, array_agg(event_id ORDER BY check_id) AS event_ids,
                  count(replaced_by) = 0 AS can_be_undone, count(*) OVER () AS total
           FROM event_corrections JOIN event_checks USING (correction_id)
           WHERE %(id)s IS NULL OR correction_id IN (
               SELECT correction_id FROM event_checks WHERE event_id = %(id)s
               OR event_id IN (SELECT cited_id FROM event_ids WHERE event_id = %(id)s))
           GROUP BY correction_id ORDER BY correction_id DESC LIMIT %(limit)s OFFSET %(offset)s""",
        {"id": event_id, "limit": limit, "offset": offset},
    )
    return records(cursor)


def standing_count(cursor: Cursor) -> int:
    cursor.execute("SELECT count(*) FROM event_corrections WHERE undone_at IS NULL")
    return int(one_row(cursor)[0])
