"""Events as they are shown to the user."""

from dataclasses import replace
from typing import Any

from protestwire.schema.filters import Filters
from protestwire.store.database import Cursor, NamedRow, one_row, records
from protestwire.store.views.event_filters import IS_CHECKED, chosen, parameters

Rows = list[tuple[Any, ...]]


def totals(cursor: Cursor) -> tuple[int, int, int]:
    """All events, those that the text dates, and those placed in a country."""
    cursor.execute(
        """SELECT count(*), count(*) FILTER (WHERE date_precision <> 'publication'),
                  count(country_code) FROM events"""
    )
    events, dated, placed = one_row(cursor)
    return events, dated, placed


def cited(cursor: Cursor, cited_id: str) -> dict[str, object] | None:
    cursor.execute("SELECT * FROM event_ids WHERE cited_id = %s", [cited_id])
    return _named(cursor) if cursor.rowcount else None


def fields(cursor: Cursor, event_id: str) -> dict[str, object]:
    cursor.execute("SELECT * FROM all_events WHERE event_id = %s", [event_id])
    return _named(cursor)


def heading(cursor: Cursor, event_id: str) -> NamedRow | None:
    """Of an event of any status."""
    cursor.execute(
        f"""SELECT kind, status, place, region, country, {IS_CHECKED} AS is_checked
            FROM all_events LEFT JOIN countries USING (country_code) WHERE event_id = %s""",
        [event_id],
    )
    return next(iter(records(cursor)), None)


def sentences(cursor: Cursor, event_id: str) -> Rows:
    cursor.execute(
        """SELECT published_on, source, sentences.text FROM all_event_mentions
           JOIN articles USING (article_id) JOIN sentences USING (article_id, position)
           WHERE event_id = %s
           ORDER BY published_on, article_id, position""",
        [event_id],
    )
    return cursor.fetchall()


def told_elsewhere(cursor: Cursor, event_id: str, article_id: str, limit: int) -> Rows:
    """Day, source and first sentence of its reports in other articles, without reprints."""
    cursor.execute(
        """SELECT published_on, source, sentences.text FROM event_reports
           JOIN articles USING (article_id) JOIN sentences USING (article_id)
           WHERE event_id = %s AND article_id <> %s AND position = positions[1]
             AND NOT is_reprint AND NOT is_withdrawn
           ORDER BY published_on, article_id, position LIMIT %s""",
        [event_id, article_id, limit],
    )
    return cursor.fetchall()


def progress(cursor: Cursor, filters: Filters, after: str | None = None) -> NamedRow:
    """Of the events that pass the other filters: how many are `checked`, and how many are `left`.

    `next` is the one to check after that event, in the overview's order and then from its start.
    """
    given = {name: value for name, value in filters.given.items() if name != "checked"}
    filters = replace(filters, given=given)
    cursor.execute(
        f"""WITH chosen AS (SELECT event_id, event_date, {IS_CHECKED} AS is_checked FROM events
                            WHERE {chosen(filters)})
            SELECT count(*) FILTER (WHERE is_checked) AS checked,
                   count(*) FILTER (WHERE NOT is_checked) AS left,
                   (SELECT event_id FROM chosen WHERE NOT is_checked AND event_id <> %(after)s
                    ORDER BY event_date <= (SELECT event_date FROM event_ids
                                            WHERE cited_id = %(after)s) IS NOT TRUE,
                             event_date DESC NULLS LAST, event_id LIMIT 1) AS next
            FROM chosen""",
        parameters(filters) | {"after": after},
    )
    return records(cursor)[0]


def articles(cursor: Cursor, event_id: str, limit: int, offset: int) -> list[NamedRow]:
    """Those that report it, reprints last, with the positions of their evidence."""
    cursor.execute(
        """SELECT article_id, bool_and(is_reprint) AS is_reprint,
                  array_agg(DISTINCT position) AS positions, count(*) OVER () AS total
           FROM event_reports JOIN articles USING (article_id), unnest(positions) AS position
           WHERE (event_id = %(id)s OR pinned_to = %(id)s) AND NOT is_withdrawn
           GROUP BY article_id, published_on
           ORDER BY is_reprint, published_on, article_id LIMIT %(limit)s OFFSET %(offset)s""",
        {"id": event_id, "limit": limit, "offset": offset},
    )
    return records(cursor)


def neighbours(cursor: Cursor, event_id: str, limit: int) -> list[str]:
    """Events that may be the same one: of its articles, or of its country within a week."""
    cursor.execute(
        """WITH sharing AS (SELECT event_id FROM event_reports WHERE article_id IN
                                (SELECT article_id FROM event_reports WHERE event_id = %(id)s))
           SELECT other.event_id FROM all_events AS one, LATERAL (
               SELECT * FROM events WHERE event_id IN (TABLE sharing)
               UNION SELECT * FROM events
               WHERE event_date BETWEEN one.event_date - 7 AND one.event_date + 7
                 AND coalesce(country_code = one.country_code, true)) AS other
           WHERE one.event_id = %(id)s AND other.event_id <> one.event_id
           ORDER BY other.country_code IS DISTINCT FROM one.country_code,
                    coalesce(other.region <> one.region, false),
                    coalesce(other.place <> one.place, false),
                    other.kind IS DISTINCT FROM one.kind, abs(other.event_date - one.event_date), 1
           LIMIT %(limit)s""",
        {"id": event_id, "limit": limit},
    )
    return [other for (other,) in cursor]


def _named(cursor: Cursor) -> dict[str, object]:
    (row,) = records(cursor)
    return {name: "; ".join(cell) if isinstance(cell, list) else cell for name, cell in row.items()}
