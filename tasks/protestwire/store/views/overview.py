"""The lists of the overview."""

from typing import Any

from protestwire.schema.filters import Filters
from protestwire.store.database import Cursor, NamedRow, one_row, records
from protestwire.store.views.event_filters import IS_OF_SOURCE, parameters

Rows = list[tuple[Any, ...]]


def details(cursor: Cursor, event_ids: list[str]) -> list[NamedRow]:
    """By id, since the view is slow for events that are not wanted."""
    cursor.execute(
        """SELECT * FROM event_details WHERE event_id = ANY(%(ids)s::text[])
           ORDER BY array_position(%(ids)s::text[], event_id)""",
        {"ids": event_ids},
    )
    return records(cursor)


def country_choices(cursor: Cursor) -> Rows:
    cursor.execute("SELECT country_code, country FROM countries ORDER BY 2")
    return cursor.fetchall()


def source_choices(cursor: Cursor, limit: int) -> list[str]:
    """By steps through the index, which DISTINCT would read whole."""
    cursor.execute(
        """WITH RECURSIVE steps (name) AS (
               SELECT min(source) FROM articles
               UNION ALL SELECT (SELECT min(source) FROM articles WHERE source > name)
               FROM steps WHERE name IS NOT NULL)
           SELECT name FROM steps WHERE name IS NOT NULL LIMIT %s""",
        [limit],
    )
    return [source for (source,) in cursor]


def has_source(cursor: Cursor, source: str) -> bool:
    cursor.execute(f"SELECT FROM articles WHERE {IS_OF_SOURCE} LIMIT 1", {"source": source})
    return bool(cursor.rowcount)


def has_articles(cursor: Cursor) -> bool:
    cursor.execute("SELECT EXISTS (SELECT FROM articles)")
    return bool(one_row(cursor)[0])


def rejects(cursor: Cursor, limit: int, offset: int = 0) -> list[NamedRow]:
    cursor.execute(
        """SELECT file, record, reason, count(*) OVER () AS total FROM rejected_records
           ORDER BY file DESC, record LIMIT %s OFFSET %s""",
        [limit, offset],
    )
    return records(cursor)


def gaps(cursor: Cursor, filters: Filters, limit: int, offset: int = 0) -> list[NamedRow]:
    """Those of the chosen days and outlet, the most unusual first."""
    cursor.execute(
        f"""WITH gaps AS MATERIALIZED (
                SELECT * FROM coverage_gaps WHERE (%(source)s IS NULL OR {IS_OF_SOURCE})
                  AND coalesce(last_day >= %(from)s, true) AND coalesce(first_day <= %(to)s, true))
            SELECT *, (SELECT count(*) FROM gaps) AS total FROM gaps
            ORDER BY days::float / usual_step DESC, source, first_day
            LIMIT %(limit)s OFFSET %(offset)s""",
        parameters(filters) | {"limit": limit, "offset": offset},
    )
    return records(cursor)
