"""The articles that the overview draws below its events, from the tallies."""

from datetime import date

from protestwire.schema.dates import Precision
from protestwire.schema.filters import Filters
from protestwire.store.database import Cursor, one_row
from protestwire.store.views.event_filters import IS_OF_SOURCE, parameters

_OF_ALL = """SELECT published_on, original_articles AS articles FROM day_tallies
             UNION ALL SELECT published_on, original_articles FROM article_changes"""
# Reprints count only for their own outlet.
_OF_SOURCE = f"""SELECT published_on, articles - unclassified AS articles
                 FROM (TABLE article_tallies UNION ALL TABLE article_changes) AS parts
                 WHERE {IS_OF_SOURCE}"""
# Working out afresh what outlets cover reads every report, so it is done only during a run.
_COVERS = """coalesce(source, '') IN (
    SELECT coalesce(source, '') FROM (
        SELECT * FROM kept_outlet_countries WHERE NOT EXISTS (TABLE article_changes)
        UNION ALL SELECT * FROM outlet_countries WHERE EXISTS (TABLE article_changes)) AS covering
    WHERE country_code IS NULL OR country_code = ANY(%(countries)s))"""
_BY_OUTLET = "SELECT source, published_on, original_articles AS articles FROM"
# Whole months, and the days of the two in which the filter begins and ends.
_BY_MONTH = f"""
    {_BY_OUTLET} month_tallies WHERE coalesce(published_on <> start_of('month', %(from)s), true)
                                 AND coalesce(published_on <> start_of('month', %(to)s), true)
    UNION ALL {_BY_OUTLET} article_tallies
    WHERE published_on BETWEEN %(from)s AND last_possible_day(start_of('month', %(from)s), 'month')
       OR published_on BETWEEN start_of('month', %(to)s) AND %(to)s"""


def span(cursor: Cursor, filters: Filters) -> tuple[date | None, date | None]:
    """The first and last day with a classified article, of the chosen outlet if there is one."""
    cursor.execute(
        f"""SELECT min(day), max(day) FROM (
                SELECT published_on AS day FROM ({_OF_SOURCE if filters.source else _OF_ALL}) AS _
                GROUP BY 1 HAVING sum(articles) > 0) AS days""",
        parameters(filters),
    )
    first, last = one_row(cursor)
    return first, last


def by_period(cursor: Cursor, filters: Filters, unit: Precision) -> dict[date | None, int]:
    """The classified ones of the chosen days: the chosen outlet's, or else those of the outlets
    that cover a chosen country. None stands for the undated."""
    parts = _OF_SOURCE if filters.source else _OF_ALL
    if filters.countries is not None and not filters.source:
        tallied = _BY_MONTH if unit in ("month", "year") else f"{_BY_OUTLET} article_tallies"
        parts = (
            f"SELECT * FROM ({tallied} UNION ALL {_BY_OUTLET} article_changes) AS _ WHERE {_COVERS}"
        )
    cursor.execute(
        f"""SELECT start_of(%(unit)s, published_on), sum(articles) FROM ({parts}) AS parts
            WHERE {_in_days(filters)} GROUP BY 1 HAVING sum(articles) > 0""",
        parameters(filters) | {"unit": unit, "countries": list(filters.countries or ())},
    )
    return dict(cursor.fetchall())


def _in_days(filters: Filters) -> str:
    first = "published_on >= %(from)s" if filters.first else "true"
    return f"{first} AND published_on <= %(to)s" if filters.last else first
