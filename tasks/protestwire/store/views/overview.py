"""The chosen events, counted and listed."""

from dataclasses import dataclass
from datetime import date
from typing import Any

from protestwire.schema.filters import Filters
from protestwire.store.database import Cursor, NamedRow, one_row, records
from protestwire.store.views.event_filters import IS_CHECKED, IS_OF_SOURCE, chosen, parameters

Rows = list[tuple[Any, ...]]


@dataclass(frozen=True)
class Chosen:
    counts: dict[str, int]
    # Day, precision, kind and number.
    by_day: Rows
    # Longitude, latitude, name, whether it is a town, and number. The largest first.
    places: Rows
    # For forms and for issues: name, number of events and people killed. The commonest first.
    by_label: dict[str, Rows]
    latest: list[NamedRow]


def choose(cursor: Cursor, filters: Filters, limit: int, offset: int = 0) -> Chosen:
    """In one statement, since a filter on source or text is costly."""
    cursor.execute(
        f"""WITH chosen AS MATERIALIZED (
                SELECT event_id, kind, event_date, date_precision, country_code, latitude,
                       longitude, coalesce(place, region) AS name, forms, issues, killed,
                       confidence, place_precision = 'city' AS is_town
                FROM events WHERE {chosen(filters)})
            SELECT (SELECT json_build_object(
                        'events', count(*), 'countries', count(DISTINCT country_code),
                        'unplaced', count(*) - count(latitude),
                        'checked', count(*) FILTER (WHERE {IS_CHECKED})) FROM chosen),
                   to_json(ARRAY(SELECT json_build_array(event_date, date_precision, kind, count(*))
                                 FROM chosen GROUP BY event_date, date_precision, kind)),
                   to_json(ARRAY(
                       SELECT json_build_array(
                           longitude, latitude, min(concat_ws(', ', name, country)), is_town,
                           count(*))
                       FROM chosen JOIN countries USING (country_code) WHERE latitude IS NOT NULL
                       GROUP BY longitude, latitude, is_town ORDER BY count(*) DESC, longitude)),
                   json_build_object('forms', {_tally("forms")}, 'issues', {_tally("issues")}),
                   ARRAY(SELECT event_id FROM chosen ORDER BY event_date DESC NULLS LAST, event_id
                         LIMIT %(limit)s OFFSET %(offset)s)""",
        parameters(filters) | {"limit": limit, "offset": offset},
    )
    counts, by_day, places, by_label, latest = one_row(cursor)
    days = [(day and date.fromisoformat(day), *rest) for day, *rest in by_day]
    return Chosen(counts, days, places, by_label, details(cursor, latest))


def _tally(column: str) -> str:
    return f"""ARRAY(SELECT json_build_array(label, count(*), sum(killed))
                     FROM chosen, unnest({column}) AS label
                     GROUP BY label ORDER BY count(*) DESC, label)"""


def articles_by_day(cursor: Cursor, filters: Filters) -> dict[date | None, int]:
    """The classified ones. Reprints count only for their own outlet."""
    which = IS_OF_SOURCE if filters.source else "duplicate_of IS NULL"
    cursor.execute(
        f"""SELECT published_on, count(*) FROM articles
            WHERE is_event_article IS NOT NULL AND {which} GROUP BY 1""",
        parameters(filters),
    )
    return dict(cursor.fetchall())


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
        f"""SELECT *, count(*) OVER () AS total FROM coverage_gaps
            WHERE (%(source)s IS NULL OR {IS_OF_SOURCE})
              AND coalesce(last_day >= %(from)s, true) AND coalesce(first_day <= %(to)s, true)
            ORDER BY days::float / usual_step DESC, source, first_day
            LIMIT %(limit)s OFFSET %(offset)s""",
        parameters(filters) | {"limit": limit, "offset": offset},
    )
    return records(cursor)
