"""The chosen events, counted and listed."""

from dataclasses import asdict
from datetime import date
from typing import Any

from protestwire.exports.table import Filters
from protestwire.store.database import Cursor, Record, one_row, records
from protestwire.store.exports import IS_CHECKED, IS_OF_SOURCE, chosen

Rows = list[tuple[Any, ...]]


def counts(cursor: Cursor, filters: Filters) -> Record:
    cursor.execute(
        f"""SELECT count(*) AS events, count(DISTINCT country_code) AS countries,
                   count(*) - count(latitude) AS unplaced,
                   count(*) FILTER (WHERE {IS_CHECKED}) AS checked
            FROM events WHERE {chosen(filters)}""",
        asdict(filters),
    )
    return records(cursor)[0]


def events_by_day(cursor: Cursor, filters: Filters) -> Rows:
    """Day, precision, kind and number."""
    cursor.execute(
        f"""SELECT event_date, date_precision, kind, count(*) FROM events WHERE {chosen(filters)}
            GROUP BY 1, 2, 3""",
        asdict(filters),
    )
    return cursor.fetchall()


def articles_by_day(cursor: Cursor, filters: Filters) -> dict[date | None, int]:
    """The classified ones. Reprints count only for their own outlet."""
    which = IS_OF_SOURCE if filters.source else "duplicate_of IS NULL"
    cursor.execute(
        f"""SELECT published_on, count(*) FROM articles
            WHERE is_event_article IS NOT NULL AND {which} GROUP BY 1""",
        asdict(filters),
    )
    return dict(cursor.fetchall())


def places(cursor: Cursor, filters: Filters) -> Rows:
    """Longitude, latitude, name, whether it is a town, and the number of events. Largest first."""
    cursor.execute(
        f"""SELECT longitude, latitude, min(concat_ws(', ', coalesce(place, region), country)),
                   place_precision = 'city', count(*)
            FROM events JOIN countries USING (country_code)
            WHERE latitude IS NOT NULL AND {chosen(filters)} GROUP BY 1, 2, 4 ORDER BY 5 DESC, 3""",
        asdict(filters),
    )
    return cursor.fetchall()


def latest(cursor: Cursor, filters: Filters, limit: int, offset: int = 0) -> list[Record]:
    cursor.execute(
        f"""SELECT event_id FROM events WHERE {chosen(filters)}
            ORDER BY event_date DESC NULLS LAST, event_id LIMIT %(limit)s OFFSET %(offset)s""",
        asdict(filters) | {"limit": limit, "offset": offset},
    )
    return details(cursor, [event_id for (event_id,) in cursor])


def details(cursor: Cursor, event_ids: list[str]) -> list[Record]:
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


def has_articles(cursor: Cursor) -> bool:
    cursor.execute("SELECT EXISTS (SELECT FROM articles)")
    return bool(one_row(cursor)[0])


def rejects(cursor: Cursor, limit: int, offset: int = 0) -> list[Record]:
    cursor.execute(
        """SELECT file, record, reason, count(*) OVER () AS total FROM rejected_records
           ORDER BY file DESC, record LIMIT %s OFFSET %s""",
        [limit, offset],
    )
    return records(cursor)


def gaps(cursor: Cursor, filters: Filters, limit: int, offset: int = 0) -> list[Record]:
    """Those of the chosen days and outlet, the most unusual first."""
    cursor.execute(
        f"""SELECT *, count(*) OVER () AS total FROM coverage_gaps
            WHERE (%(source)s IS NULL OR {IS_OF_SOURCE})
              AND coalesce(last_day >= %(first)s, true) AND coalesce(first_day <= %(last)s, true)
            ORDER BY days::float / usual_step DESC, source, first_day
            LIMIT %(limit)s OFFSET %(offset)s""",
        asdict(filters) | {"limit": limit, "offset": offset},
    )
    return records(cursor)
