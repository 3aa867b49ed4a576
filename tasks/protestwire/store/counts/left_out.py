"""What a count or a date filter leaves out, in sentences."""

from collections.abc import Mapping, Sequence

from protestwire.schema.filters import Filters
from protestwire.store.database import Cursor, one_row
from protestwire.store.views.counts import PERIODS
from protestwire.store.views.event_filters import chosen, parameters
from protestwire.text.display import count


def by_date_filter(cursor: Cursor, filters: Filters) -> list[str]:
    if not (filters.first or filters.last):
        return []
    cursor.execute(
        f"""SELECT (SELECT count(*) FROM events
                    WHERE event_date IS NULL AND {chosen(filters, on_any_day=True)}),
                   (SELECT count(*) FROM events WHERE {chosen(filters)} AND (
                        event_date < %(from)s OR event_date > %(to)s::date - 366
                        AND last_possible_day(event_date, date_precision) > %(to)s))""",
        parameters(filters),
    )
    undated, overlapping = one_row(cursor)
    said = [f"The filter on days leaves out {count(undated, 'event')} with no date."] * bool(
        undated
    )
    if overlapping:
        said.append(
            f"The filter on days keeps {count(overlapping, 'event')} dated by a week, month or "
            "year that is partly outside them."
        )
    return said


def of_groupings(cursor: Cursor, filters: Filters, by: Sequence[str]) -> list[str]:
    """For plain counts, which have a row for the events that are in no period."""
    reasons = {unit: of_periods(cursor, filters, unit) for unit in PERIODS if unit in by}
    return [f"The {unit} is missing for {in_words(why)}." for unit, why in reasons.items() if why]


def of_periods(
    cursor: Cursor, filters: Filters, unit: str, *, needs_country: bool = False
) -> dict[str, int]:
    """The chosen events that are in no such period, by the reason."""
    cursor.execute(
        f"""SELECT CASE WHEN event_date IS NULL THEN 'with no date'
                        WHEN country_code IS NULL AND %(needs_country)s THEN 'with no country'
                        ELSE 'dated only by ' || date_precision END, count(*)
            FROM events WHERE {chosen(filters)}
              AND (period_of(%(unit)s, event_date, date_precision) IS NULL
                   OR country_code IS NULL AND %(needs_country)s)
            GROUP BY 1 ORDER BY 1""",
        parameters(filters) | {"unit": unit, "needs_country": needs_country},
    )
    return dict(cursor.fetchall())


def in_words(reasons: Mapping[str, int]) -> str:
    listed = ", ".join(f"{number:,} {reason}" for reason, number in reasons.items())
    return f"{count(sum(reasons.values()), 'event')}: {listed}"
