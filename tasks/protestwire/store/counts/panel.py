"""The view `panel` for the chosen events, with each measure by kind, form or issue."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

from protestwire.errors import ProtestwireError
from protestwire.schema.fields import FILTERS
from protestwire.schema.filters import SCOPE, Filters, with_scope
from protestwire.schema.tables import Column, Table
from protestwire.store.database import Cursor, one_row
from protestwire.store.views.event_filters import chosen, parameters
from protestwire.store.views.exports import columns_of, streamed

LEVELS = ("country", "region")
BREAKDOWNS = ("kind", "form", "issue")
MOST_CELLS = 100_000_000

# In the view, each has its meaning. `{}` is the condition on an event.
_MEASURES = {
    "events": "count(*) FILTER (WHERE {0})",
    "participants": "CASE WHEN bool_or({0}) THEN sum(size_low) FILTER (WHERE {0}) ELSE 0 END",
    "deaths": "coalesce(sum(killed) FILTER (WHERE {0}), 0)",
}
_MEANINGS = {
    "events": "Events",
    "participants": "Participants in events",
    "deaths": "Deaths in events",
}
_DENOMINATORS = "events articles home_articles all_articles events_without_day possible_events"
_BY_PLACE = 'country_code, region COLLATE "C"'
_PLACE_ID = Column("place_id", "integer", "The place's number in this table alone, for xtset.")
_PERIOD_ID = Column("period_id", "integer", "Consecutive number of the period, for xtset.")
# Stata's own numbers, but for weeks: its years have exactly 52.
_PERIOD_IDS = {
    "day": "period_start - date '1960-01-01'",
    "week": "(period_start - date '1960-01-04') / 7",
    "month": "12 * (extract(year FROM period_start) - 1960) + extract(month FROM period_start) - 1",
    "year": "extract(year FROM period_start)",
}


@dataclass(frozen=True)
class Shape:
    period: str = "month"
    level: str = "country"
    by: Sequence[str] = ("kind",)


def table(cursor: Cursor, shape: Shape, filters: Filters, regions: Sequence[str]) -> Table:
    """`regions`, each as KE/Kisumu, have rows even without events. Read it within a snapshot."""
    values = parameters(filters) | {
        "unit": shape.period,
        "by_region": shape.level == "region",
        "countries": None if filters.countries is None else list(filters.countries),
        "regions": list(regions),
    }
    sums = _sums(cursor, shape.by)
    region = "region" * (shape.level == "region")
    of_cells = columns_of(
        cursor,
        "panel",
        f"country_code country iso3 iso_number gw_code {region} period_start {_DENOMINATORS}",
    )
    places, size = _places(cursor, filters, values, MOST_CELLS // (len(of_cells) + len(sums)))
    query = f"""
        SELECT {", ".join(f"cells.{column.name}" for column in of_cells)},
               {", ".join(map(_or_zero, sums))},
               dense_rank() OVER (ORDER BY {_BY_PLACE}), ({_PERIOD_IDS[shape.period]})::int
        FROM ({_cells(filters)}) AS cells LEFT JOIN (
            SELECT country_code AS code, period_of(%(unit)s, event_date, date_precision) AS start,
                   coalesce(CASE WHEN %(by_region)s THEN region END, '') AS part,
                   {", ".join(f"{sql} AS {column.name}" for column, sql in sums.items())}
            FROM events WHERE {chosen(filters)} GROUP BY 1, 2, 3) AS sums
          ON (code, part, start) = (country_code, coalesce(region, ''), period_start)
        ORDER BY {_BY_PLACE}, period_start"""
    columns = (*of_cells, *sums, replace(_PLACE_ID, labels=tuple(places)), _PERIOD_ID)
    rows = streamed(cursor, "panel", query, values)
    if filters.scope:
        columns, rows = (*columns, SCOPE), with_scope(rows, filters.scope)
    meaning = f"One row for each {shape.level} and {shape.period}. An event counts when it began."
    return Table("panel", meaning, columns, size, rows)


def homeless_outlets(cursor: Cursor) -> int:
    """Those that count for every country only because nobody has said where they are at home."""
    cursor.execute(
        """SELECT FROM outlet_countries WHERE basis = 'no home'
           AND NOT EXISTS (SELECT FROM outlets WHERE name = source AND is_country_set)"""
    )
    return cursor.rowcount


def undated_articles(cursor: Cursor) -> int:
    cursor.execute("SELECT sum(original_articles) FROM daily_articles WHERE published_on IS NULL")
    return int(one_row(cursor)[0] or 0)


def _cells(filters: Filters) -> str:
    counted = f"ARRAY(SELECT event_id FROM events WHERE {chosen(filters)})"
    ids = counted if filters.is_narrowing else "NULL::text[]"
    return f"""SELECT cell.*, country, iso3, iso_number, gw_code
               FROM (SELECT {ids} OFFSET 0) AS _ (ids),
                    panel_cells(%(unit)s, %(by_region)s, ids, %(countries)s, %(from)s, %(to)s,
                                %(source)s, %(regions)s) AS cell
               LEFT JOIN country_codes USING (country_code)"""


def _places(
    cursor: Cursor, filters: Filters, values: Mapping[str, object], most_rows: int
) -> tuple[list[str], int]:
    """Their names in the order of the rows, and the number of rows."""
    cursor.execute(
        f"""SELECT concat_ws(', ', region, coalesce(country, country_code)), count(*)
            FROM ({_cells(filters)} LIMIT {most_rows + 1}) AS cells
            GROUP BY country_code, country, region ORDER BY {_BY_PLACE}""",
        values,
    )
    places = cursor.fetchall()
    if (size := sum(rows for _, rows in places)) > most_rows:
        raise ProtestwireError(
            f"This panel would have more than {most_rows:,} rows. Choose a longer period, or "
            "narrow it with --from, --to or --country."
        )
    return [name for name, _ in places], size


def _sums(cursor: Cursor, by: Sequence[str]) -> dict[Column, str]:
    """Each column, and its aggregate over a cell's events."""
    participants, sized, deaths = columns_of(
        cursor, "panel", "participants events_with_size deaths"
    )
    sums = {
        participants: _MEASURES["participants"].format("true"),
        sized: "count(size_low)",
        deaths: _MEASURES["deaths"].format("true"),
    }
    for one in (FILTERS[name] for name in BREAKDOWNS if name in by):
        is_list = one.comparison == "any of"
        for measure, aggregate in _MEASURES.items():
            for choice in one.choices:
                # Forms and issues share `other`. Without a prefix, kinds fit Stata's 32 characters.
                name = f"{measure}_{one.name}_{choice}" if is_list else f"{measure}_{choice}"
                meaning = f"{_MEANINGS[measure]} of the {one.name} {choice.replace('_', ' ')}."
                is_it = f"'{choice}' = " + (f"ANY({one.column})" if is_list else f"{one.column}")
                sums[Column(name, "integer", meaning)] = aggregate.format(is_it)
    return sums


def _or_zero(column: Column) -> str:
    """A cell without events has the zero or the null of `events`."""
    return f"CASE WHEN events > 0 THEN {column.name} ELSE events END"
