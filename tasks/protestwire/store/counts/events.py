"""The chosen events, counted for the overview: from the tallies if the filters allow."""

from dataclasses import dataclass
from datetime import date
from typing import Any

from protestwire.schema.dates import Precision
from protestwire.schema.filters import Filters
from protestwire.store.database import Cursor, one_row
from protestwire.store.views.event_filters import IS_CHECKED, chosen, parameters

Rows = list[tuple[Any, ...]]

# Smaller places are gathered into squares of so many degrees, so that the map keeps its size.
MAP = {"most_places": 1_000, "degrees": 5}

_TALLIED_FILTERS = {"kind", "country"}
_COLUMNS = """kind, event_date, date_precision, country_code, region, place, place_precision,
              longitude, latitude, forms, issues, killed"""


@dataclass(frozen=True)
class Chosen:
    counts: dict[str, int]
    # The period's first day, kind and number. In place of a day, why they are in no period.
    by_period: list[tuple[date | str, str | None, int]]
    # Longitude, latitude, name, whether it is a town, and number. The largest first.
    places: Rows
    # For forms and for issues: name, number of events and people killed. The commonest first.
    by_label: dict[str, Rows]
    latest_ids: list[str]


def choose(cursor: Cursor, filters: Filters, unit: Precision, limit: int, offset: int) -> Chosen:
    """In one statement, since a filter on source or text is costly."""
    names = {*filters.given, *(filters.scope.filters.given if filters.scope else ())}
    is_tallied = names <= _TALLIED_FILTERS

    def counted(facet: str) -> str:
        if not is_tallied:
            return "chosen"
        return f"""(SELECT * FROM (SELECT {_COLUMNS}, events, tolls FROM event_tallies
                                   WHERE facet = '{facet}' AND within = ANY(%(within)s)
                                   UNION ALL SELECT {_COLUMNS}, events, tolls FROM event_changes
                    ) AS parts WHERE {chosen(filters)}) AS tallied"""

    cursor.execute(
        f"""WITH chosen AS {"NOT" * is_tallied} MATERIALIZED (
                SELECT event_id, confidence, {_COLUMNS}, 1 AS events,
                       (killed IS NOT NULL)::int AS tolls
                FROM events WHERE {chosen(filters)}),
            spots AS MATERIALIZED (
                SELECT longitude, latitude, country_code, place_precision,
                       coalesce(place, region) AS name, sum(events) AS events
                FROM {counted("place")} GROUP BY 1, 2, 3, 4, 5 HAVING sum(events) <> 0)
            SELECT (SELECT json_build_object(
                        'events', coalesce(sum(events), 0), 'countries', count(country_code),
                        'unplaced', coalesce(sum(unplaced), 0),
                        'checked', (SELECT count(*) FROM chosen WHERE {IS_CHECKED}))
                    FROM (SELECT country_code, sum(events) AS events,
                                 sum(events) FILTER (WHERE latitude IS NULL) AS unplaced
                          FROM spots GROUP BY 1 HAVING sum(events) > 0) AS _),
                   {_periods(counted("month" if unit in ("month", "year") else "day"))},
                   {_PLACES},
                   json_build_object('forms', {_labels("forms", counted("forms"))},
                                     'issues', {_labels("issues", counted("issues"))}),
                   ARRAY(SELECT event_id FROM chosen ORDER BY event_date DESC NULLS LAST, event_id
                         LIMIT %(limit)s OFFSET %(offset)s)""",
        parameters(filters)
        | {"unit": unit, "limit": limit, "offset": offset}
        | MAP
        | {"within": [""] if filters.countries is None else list(filters.countries)},
    )
    counts, periods, places, by_label, latest = one_row(cursor)
    by_period = [(why or date.fromisoformat(day), kind, n) for day, why, kind, n in periods]
    return Chosen(counts, by_period, places, by_label, latest)


def span(cursor: Cursor) -> tuple[date | None, date | None]:
    cursor.execute("SELECT min(event_date), max(event_date) FROM events")
    first, last = one_row(cursor)
    return first, last


def _periods(counted: str) -> str:
    return f"""to_json(ARRAY(
        SELECT json_build_array(start, why, kind, sum(events))
        FROM (SELECT period_of(%(unit)s, event_date, date_precision) AS start, date_precision, kind,
                     sum(events) AS events
              FROM {counted} GROUP BY 1, 2, 3) AS dated,
             LATERAL (SELECT CASE WHEN start IS NULL THEN
                 coalesce('dated only by ' || date_precision, 'with no date') END) AS _ (why)
        GROUP BY start, why, kind HAVING sum(events) > 0))"""


def _labels(column: str, counted: str) -> str:
    return f"""ARRAY(
        SELECT json_build_array(label, sum(events), CASE WHEN sum(tolls) > 0 THEN sum(killed) END)
        FROM (SELECT {column}, sum(events) AS events, sum(tolls) AS tolls, sum(killed) AS killed
              FROM {counted} GROUP BY 1) AS combinations, unnest({column}) AS label
        GROUP BY label HAVING sum(events) > 0 ORDER BY sum(events) DESC, label)"""


# An event that has left a gathered place is a negative spot, and is taken from its square.
_PLACES = """to_json(ARRAY(
    WITH judged AS (
        SELECT *, place_precision IS NOT DISTINCT FROM 'square' OR events <= greatest(0, (
            SELECT events FROM spots
            WHERE latitude IS NOT NULL AND place_precision IS DISTINCT FROM 'square'
            ORDER BY 1 DESC OFFSET %(most_places)s LIMIT 1)) AS is_small
        FROM spots WHERE latitude IS NOT NULL)
    SELECT json_build_array(longitude, latitude, name, is_town, events) FROM (
        SELECT longitude, latitude, min(concat_ws(', ', name, country)) AS name,
               place_precision = 'city' AS is_town, sum(events) AS events
        FROM judged JOIN countries USING (country_code) WHERE NOT is_small GROUP BY 1, 2, 4
        UNION ALL
        SELECT round(100 * avg(longitude)) / 100, round(100 * avg(latitude)) / 100,
               'Smaller places nearby', false, sum(events)
        FROM judged WHERE is_small
        GROUP BY floor(longitude / %(degrees)s), floor(latitude / %(degrees)s)
        HAVING sum(events) > 0) AS points
    ORDER BY events DESC, longitude))"""
