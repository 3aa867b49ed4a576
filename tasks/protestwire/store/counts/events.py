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

_TALLIED_FILTERS = {"kind", "country", "from", "to", "checked"}
_COLUMNS = """kind, event_date, date_precision, country_code, region, place, place_precision,
              longitude, latitude, forms, issues, killed"""
_SINCE, _UNTIL = "make_date(%(first_year)s, 1, 1)", "make_date(%(year_after)s, 1, 1)"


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
    is_tallied, years = _is_tallied(filters), _whole_years(filters)

    def counted(facet: str) -> str:
        return _tallied(filters, facet) if is_tallied else "chosen"

    cursor.execute(
        f"""WITH chosen AS {"NOT" * is_tallied} MATERIALIZED (
                SELECT event_id, confidence, {_COLUMNS}, 1 AS events,
                       (killed IS NOT NULL)::int AS tolls, true AS is_whole
                FROM events WHERE {chosen(filters)}),
            outside_years AS MATERIALIZED (
                SELECT {_COLUMNS}, events, tolls FROM chosen WHERE event_date < {_SINCE} UNION ALL
                SELECT {_COLUMNS}, events, tolls FROM chosen WHERE event_date >= {_UNTIL}),
            spots AS MATERIALIZED (
                SELECT longitude, latitude, country_code, place_precision,
                       coalesce(place, region) AS name, sum(events) AS events,
                       bool_or(is_whole) AS is_whole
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
        | {"first_year": years.start, "year_after": years.stop}
        | {"within": [""] if filters.countries is None else list(filters.countries)},
    )
    counts, periods, places, by_label, latest = one_row(cursor)
    by_period = [(why or date.fromisoformat(day), kind, n) for day, why, kind, n in periods]
    return Chosen(counts, by_period, places, by_label, latest)


def span(cursor: Cursor) -> tuple[date | None, date | None]:
    cursor.execute("SELECT min(event_date), max(event_date) FROM events")
    first, last = one_row(cursor)
    return first, last


def _is_tallied(filters: Filters) -> bool:
    names = {*filters.given, *(filters.scope.filters.given if filters.scope else ())}
    wants_checked = any(filters.values_of("checked"))
    return names <= _TALLIED_FILTERS and bool(_whole_years(filters)) and not wants_checked


def _whole_years(filters: Filters) -> range:
    """Those of which every day is chosen."""
    first, last = filters.first or date.min, filters.last or date.max
    return range(
        first.year + ((first.month, first.day) > (1, 1)),
        last.year + ((last.month, last.day) == (12, 31)),
    )


def _tallied(filters: Filters, facet: str) -> str:
    """Whole years are from the tallies, and the days before and after them from the events."""
    columns, is_dated = f"{_COLUMNS}, events, tolls", bool(filters.first or filters.last)
    if is_dated and facet not in ("day", "month"):
        facet += " by year"
    parts = f"""SELECT {columns}, true AS is_whole FROM event_tallies
                WHERE facet = '{facet}' AND within = ANY(%(within)s)
                UNION ALL SELECT {columns}, false FROM event_changes"""
    if filters.values_of("checked"):
        # The unchecked are all events, less the few that people have checked.
        parts += f""" UNION ALL SELECT change.*, false FROM events, LATERAL (
                          SELECT {columns} FROM event_change(events, -1)) AS change
                      WHERE {IS_CHECKED}"""
    rows = f"""SELECT * FROM ({parts}) AS parts
               WHERE {chosen(filters.without("from", "to", "checked"))}"""
    if is_dated:
        rows += f""" AND event_date >= {_SINCE} AND event_date < {_UNTIL}
                     UNION ALL SELECT *, false FROM outside_years"""
    return f"({rows}) AS tallied"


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


# An event that has left a gathered place is a negative spot, and is taken from its square. One
# that has come is added to it, since the place's other events are there.
_PLACES = """to_json(ARRAY(
    WITH judged AS (
        SELECT *, place_precision IS NOT DISTINCT FROM 'square' OR events <= greatest(0, (
            SELECT events FROM spots
            WHERE latitude IS NOT NULL AND place_precision IS DISTINCT FROM 'square'
            ORDER BY 1 DESC OFFSET %(most_places)s LIMIT 1))
            OR NOT is_whole AND country_code IN (
                SELECT country_code FROM spots WHERE place_precision = 'square') IS TRUE AS is_small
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
