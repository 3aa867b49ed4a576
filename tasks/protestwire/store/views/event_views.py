"""Events as they are shown to the user."""

from dataclasses import replace
from typing import Any

from protestwire.schema.filters import Filters
from protestwire.store.database import Cursor, NamedRow, one_row, records
from protestwire.store.views.event_filters import IS_CHECKED, MOST_LEFT, chosen, parameters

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


def checked_count(cursor: Cursor, filters: Filters) -> int:
    """Of the events that pass the other filters."""
    filters = _with_checked(filters, True)
    cursor.execute(f"SELECT count(*) FROM events WHERE {chosen(filters)}", parameters(filters))
    return int(one_row(cursor)[0])


def progress(cursor: Cursor, filters: Filters, after: str) -> NamedRow:
    """Of the events that pass the other filters: how many are `left`, or that `are_more` left.

    `next` is the one to check after that event, in the overview's order and then from its start.
    """
    filters = _with_checked(filters, False)
    left = f"FROM events WHERE {chosen(filters)}"
    day = """(SELECT event_date FROM all_events WHERE event_id = %(after)s
              UNION ALL SELECT event_date FROM event_ids WHERE cited_id = %(after)s LIMIT 1)"""
    stretches = (
        f"event_date = {day} AND event_id > %(after)s",
        f"event_date < {day}",
        f"event_date IS NULL AND ({day} IS NOT NULL OR event_id > %(after)s)",
        "event_id <> %(after)s",
    )
    firsts = ", ".join(
        f"(SELECT event_id {left} AND {one} ORDER BY event_date DESC NULLS LAST, event_id LIMIT 1)"
        for one in stretches
    )
    cursor.execute(
        f"""SELECT least(count(*), {MOST_LEFT}) AS left, count(*) > {MOST_LEFT} AS are_more,
                   CASE WHEN count(*) > 0 THEN coalesce({firsts}) END AS next
            FROM (SELECT {left} LIMIT {MOST_LEFT + 1}) AS counted""",
        parameters(filters) | {"after": after},
    )
    return records(cursor)[0]


def _with_checked(filters: Filters, is_checked: bool) -> Filters:
    return replace(filters, given={**filters.given, "checked": is_checked})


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
