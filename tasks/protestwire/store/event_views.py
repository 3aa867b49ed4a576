"""Events as they are shown to the user."""

from typing import Any

from protestwire.store.database import Cursor, one_row

Rows = list[tuple[Any, ...]]


def totals(cursor: Cursor) -> tuple[int, int, int]:
    """All events, those that the text dates, and those placed in a country."""
    cursor.execute(
        """SELECT count(*), count(*) FILTER (WHERE date_precision <> 'publication'),
                  count(country_code) FROM events"""
    )
    events, dated, placed = one_row(cursor)
    return events, dated, placed


def cited(cursor: Cursor, cited_id: str) -> dict[str, object] | None:
    cursor.execute("SELECT * FROM event_ids WHERE cited_id = %s", [cited_id])
    return _named(cursor) if cursor.rowcount else None


def fields(cursor: Cursor, event_id: str) -> dict[str, object]:
    cursor.execute("SELECT * FROM events WHERE event_id = %s", [event_id])
    return _named(cursor)


def sentences(cursor: Cursor, event_id: str) -> Rows:
    cursor.execute(
        """SELECT published_on, source, sentence FROM event_evidence
           WHERE event_id = %s AND sentence IS NOT NULL
           ORDER BY published_on, article_id, position""",
        [event_id],
    )
    return cursor.fetchall()


def by_line(cursor: Cursor) -> Rows:
    """The lines of the files whose articles mention each event, and its fields."""
    cursor.execute(
        """SELECT array_agg(DISTINCT record), kind, event_date, country_code, geoname_id,
                  CASE place_precision WHEN 'region' THEN region END
           FROM events JOIN event_mentions USING (event_id) JOIN records USING (article_id)
           GROUP BY event_id ORDER BY event_id"""
    )
    return cursor.fetchall()


def _named(cursor: Cursor) -> dict[str, object]:
    names = [column.name for column in cursor.description or ()]
    values = ("; ".join(value) if isinstance(value, list) else value for value in one_row(cursor))
    return dict(zip(names, values, strict=True))
