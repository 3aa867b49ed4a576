"""Folding the changes that triggers note into the tallies. No count depends on it but for speed."""

from protestwire.store.counts.events import MAP
from protestwire.store.database import Cursor, Database, one_row

# Fewer are read faster than all events are counted again.
FEWEST_EVENT_CHANGES = 500
# The embedded server seldom stays up long enough for autovacuum.
FEWEST_CHANGES_TO_VACUUM = 20_000

_TABLES = """article_changes, article_tallies, day_tallies, month_tallies, model_tallies,
    kept_gaps, kept_outlet_countries, event_changes, event_tallies"""


def is_due(cursor: Cursor) -> bool:
    return any(_waiting(cursor))


def fold(database: Database) -> None:
    """It waits for no writer and delays none. If another is folding, it leaves the work to that."""
    with database.transaction() as cursor:
        cursor.execute("SELECT pg_try_advisory_xact_lock(hashtext('protestwire tallies'))")
        if not one_row(cursor)[0]:
            return
        of_articles, of_events = _waiting(cursor)
        if of_articles:
            cursor.execute(_ARTICLES)
        if of_events:
            cursor.execute(_EVENTS, MAP)
        cursor.execute(_OUTLETS)
    if of_articles + of_events >= FEWEST_CHANGES_TO_VACUUM:
        _vacuum(database)


def _waiting(cursor: Cursor) -> tuple[int, int]:
    """The changes to articles and to events that are worth folding, up to a limit."""
    cursor.execute(
        """SELECT (SELECT count(*) FROM (SELECT FROM article_changes LIMIT %(most)s) AS _),
                  (SELECT count(*) FROM (SELECT FROM event_changes LIMIT %(most)s) AS _)""",
        {"most": FEWEST_CHANGES_TO_VACUUM},
    )
    of_articles, of_events = one_row(cursor)
    return of_articles, of_events if of_events >= FEWEST_EVENT_CHANGES else 0


def _vacuum(database: Database) -> None:
    database.connection.autocommit = True
    try:
        with database.connection.cursor() as cursor:
            cursor.execute(f"VACUUM (ANALYZE, SKIP_LOCKED) {_TABLES}")
    finally:
        database.connection.autocommit = False


def _of_changed(column: str, changed: str) -> str:
    return f"({column} = ANY(ARRAY(SELECT {changed} FROM changed_days)) OR {column} IS NULL)"


def _of_years(facet: str) -> str:
    """The facet's name and the year, in rows for each year and for all."""
    return f"CASE grouping(year) WHEN 0 THEN '{facet} by year' ELSE '{facet}' END, year"


# Each is one statement, so that it reads one snapshot and takes exactly the changes that it counts.
_ARTICLES = f"""
WITH changes AS (DELETE FROM article_changes RETURNING *),
changed_days AS (SELECT DISTINCT published_on AS day FROM changes),
tallied AS (DELETE FROM article_tallies WHERE {_of_changed("published_on", "day")} RETURNING *),
summed AS (
    INSERT INTO article_tallies
    SELECT source, published_on, language, classified_by, sum(articles), sum(reprints),
           sum(unclassified), sum(original_articles), sum(event_articles), sum(partial_articles)
    FROM (TABLE tallied UNION ALL TABLE changes) AS parts
    GROUP BY 1, 2, 3, 4 HAVING sum(articles) > 0 RETURNING *),
old_days AS (DELETE FROM day_tallies WHERE {_of_changed("published_on", "day")}),
days AS (
    INSERT INTO day_tallies SELECT published_on, sum(original_articles) FROM summed GROUP BY 1),
old_months AS (
    DELETE FROM month_tallies
    WHERE {_of_changed("published_on", "DISTINCT start_of('month', day)")} RETURNING *),
months AS (
    INSERT INTO month_tallies
    SELECT source, start_of('month', published_on), sum(original_articles)
    FROM (TABLE old_months
          UNION ALL SELECT source, published_on, original_articles FROM changes) AS parts
    GROUP BY 1, 2 HAVING sum(original_articles) > 0),
old_models AS (DELETE FROM model_tallies RETURNING *),
models AS (
    INSERT INTO model_tallies SELECT classified_by, sum(articles)
    FROM (TABLE old_models UNION ALL SELECT classified_by, articles FROM changes) AS parts
    GROUP BY 1 HAVING sum(articles) > 0),
old_gaps AS (
    DELETE FROM kept_gaps WHERE coalesce(source, '') IN (SELECT coalesce(source, '') FROM changes))
INSERT INTO kept_gaps TABLE changed_gaps"""

_EVENTS = f"""
WITH changes AS (DELETE FROM event_changes), tallied AS (DELETE FROM event_tallies),
counted AS (
    SELECT kind, event_date, date_precision, country_code, region, place, place_precision,
           longitude, latitude, forms, issues, killed, within, start_of('year', event_date) AS year,
           period_of('month', event_date, date_precision) AS month
    FROM events, unnest(array_remove(ARRAY['', country_code], NULL)) AS within),
days AS (
    INSERT INTO event_tallies (facet, within, country_code, kind, event_date, date_precision,
                               events)
    SELECT 'day', within, nullif(within, ''), kind, event_date, date_precision, count(*)
    FROM counted GROUP BY 2, 4, 5, 6
    UNION ALL
    SELECT 'month', within, nullif(within, ''), kind, coalesce(month, event_date),
           CASE WHEN month IS NULL THEN date_precision ELSE 'month' END, count(*)
    FROM counted GROUP BY 2, 4, 5, 6),
spots AS (
    SELECT within, country_code, kind, region, place, place_precision, longitude, latitude, year,
           count(*) AS events, sum(count(*)) OVER (PARTITION BY within, longitude, latitude) AS size
    FROM counted GROUP BY 1, 2, 3, 4, 5, 6, 7, 8, 9),
limits AS (
    SELECT within, coalesce((array_agg(size ORDER BY size DESC))[%(most_places)s + 1], 0) AS small
    FROM (SELECT DISTINCT within, longitude, latitude, size FROM spots) AS sizes GROUP BY 1),
places AS (
    INSERT INTO event_tallies (facet, event_date, within, country_code, kind, region, place,
                               place_precision, longitude, latitude, events)
    SELECT {_of_years("place")}, within, country_code, kind, region, place, place_precision,
           longitude, latitude, sum(events)
    FROM spots JOIN limits USING (within) WHERE size > small
    GROUP BY ROLLUP (year), 3, 4, 5, 6, 7, 8, 9, 10
    UNION ALL
    SELECT {_of_years("place")}, within, country_code, kind, NULL, NULL, 'square', avg(longitude),
           avg(latitude), sum(events)
    FROM spots JOIN limits USING (within) WHERE size <= small
    GROUP BY ROLLUP (year), 3, 4, 5, floor(longitude / %(degrees)s), floor(latitude / %(degrees)s))
INSERT INTO event_tallies (facet, event_date, within, country_code, kind, forms, issues, events,
                           tolls, killed)
SELECT {_of_years("forms")}, within, nullif(within, ''), kind, forms, NULL, count(*), count(killed),
       sum(killed)
FROM counted GROUP BY ROLLUP (year), 3, 5, 6
UNION ALL
SELECT {_of_years("issues")}, within, nullif(within, ''), kind, NULL, issues, count(*),
       count(killed), sum(killed)
FROM counted GROUP BY ROLLUP (year), 3, 5, 7"""

_OUTLETS = """DELETE FROM kept_outlet_countries;
              INSERT INTO kept_outlet_countries TABLE outlet_countries"""
