"""What a comparison with a list reads: our events, and the days on which there was news."""

from collections import defaultdict
from collections.abc import Collection, Iterator
from datetime import date

from protestwire.schema.dates import When
from protestwire.schema.filters import Filters
from protestwire.schema.places import Place
from protestwire.schema.study.occurrences import (
    ANY_KIND,
    FILTERED_OUT,
    NO_DATE,
    NO_DAY,
    NO_PLACE,
    Occurrence,
)
from protestwire.store.database import Cursor
from protestwire.store.views.event_filters import chosen, parameters
from protestwire.store.views.exports import streamed

# In `news_days`, for the outlets that cover every country.
EVERYWHERE = ""

_KINDS = {kind: frozenset({kind}) for kind in ANY_KIND}


def our_events(cursor: Cursor, filters: Filters) -> Iterator[Occurrence]:
    query = f"""
        SELECT event_id, {chosen(filters)}, kind, event_date, date_precision, last_date,
               concat_ws(', ', place, region, country), country_code, region, place, geoname_id,
               latitude, longitude, place_precision
        FROM events LEFT JOIN countries USING (country_code) ORDER BY event_date, event_id"""
    rows = streamed(cursor, "compared", query, parameters(filters))
    for event_id, is_chosen, kind, day, precision, last, written, *where in rows:
        one = Occurrence(
            id=event_id,
            day=day,
            place=_place(*where),
            kinds=_KINDS.get(kind, ANY_KIND),
            kind_as_written=kind or "",
            place_as_written=written,
        )
        if day:
            end = When(day, precision).last_day
            one.first, one.last = day, max(end, last or end)
            if precision == "week":
                one.day = day + (end - day) / 2
        reasons = {
            FILTERED_OUT: not is_chosen,
            NO_DATE: not day,
            NO_DAY: precision in ("month", "year"),
            NO_PLACE: not one.place,
        }
        one.left_out = next((reason for reason, holds in reasons.items() if holds), None)
        yield one


def _place(
    code: str | None,
    region: str | None,
    name: str | None,
    number: int | None,
    latitude: float | None,
    longitude: float | None,
    precision: str | None,
) -> Place | None:
    if not code:
        return None
    if precision == "city" and latitude is not None and longitude is not None:
        return Place(code, region, name, number, latitude, longitude, "city")
    return Place(code, region, None, None, None, None, "region" if region else "country")


def news_days(cursor: Cursor, source: str | None) -> dict[str, set[date]]:
    """By country: the days with an article that counts in its panel."""
    cursor.execute(
        """SELECT country_code, period_start FROM country_articles('day', NULL, NULL, %s)
           WHERE articles > 0""",
        [source],
    )
    days = defaultdict(set)
    for code, day in cursor:
        days[code].add(day)
    return dict(days)


def evidence(cursor: Cursor, event_ids: Collection[str]) -> dict[str, tuple[str, str]]:
    """Each one's surest sentence, and that article's address."""
    cursor.execute(
        """SELECT event_id, coalesce(evidence, ''),
                  coalesce((SELECT url FROM articles WHERE article_id = evidence_article_id), '')
           FROM event_details WHERE event_id = ANY(%s)""",
        [list(event_ids)],
    )
    return {event_id: (sentence, url) for event_id, sentence, url in cursor}
