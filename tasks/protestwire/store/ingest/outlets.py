"""Outlets, and the articles that depend on where they are at home."""

from collections.abc import Mapping, Sequence
from dataclasses import astuple, fields
from datetime import date

from protestwire.coding.article import EventArticle
from protestwire.schema.outlets import Outlet
from protestwire.store.database import Cursor, one_row

_COLUMNS = ", ".join(field.name for field in fields(Outlet))
# Ids are hashes, so this is a fair sample, and the same in whatever order the articles came.
_SAMPLE = "SELECT * FROM articles WHERE source = %s ORDER BY article_id LIMIT 100"
_SAMPLE_HASH = f"""SELECT md5(string_agg(article_id || text_hash, '' ORDER BY article_id))
                   FROM ({_SAMPLE}) AS sample"""
# Wider than `readers.dates.utc_moment`, which decides.
_MAY_BE_IN_UTC = r"published_as_written ~* '\dz|utc|gmt|[+-]00|^\d{9}'"

# An article's id, its outlet's time zone, its date as written and its stored day.
Stamp = tuple[str, str | None, str, date | None]


def named(cursor: Cursor, names: Sequence[str]) -> dict[str, Outlet]:
    cursor.execute(f"SELECT {_COLUMNS} FROM outlets WHERE name = ANY(%s)", [list(names)])
    return {row[0]: Outlet(*row) for row in cursor}


def with_article_counts(cursor: Cursor) -> list[tuple[Outlet, int]]:
    """Those that have articles or a user's setting, the largest first."""
    cursor.execute(
        """SELECT name, country_code, time_zone, is_country_set IS TRUE, is_time_zone_set IS TRUE,
                  coalesce(articles, 0)
           FROM outlets FULL JOIN (SELECT source AS name, sum(articles) AS articles
                                   FROM daily_articles
                                   WHERE source IS NOT NULL GROUP BY 1) AS counted USING (name)
           WHERE articles > 0 OR is_country_set OR is_time_zone_set ORDER BY 6 DESC, 1"""
    )
    return [(Outlet(*row[:-1]), row[-1]) for row in cursor]


def with_waiting_articles(cursor: Cursor) -> list[str]:
    cursor.execute(
        """SELECT DISTINCT source FROM articles WHERE source IS NOT NULL AND article_id IN (
               SELECT article_id FROM backlog UNION SELECT article_id FROM event_backlog)
           ORDER BY 1"""
    )
    return [name for (name,) in cursor]


def has_unread_sample(cursor: Cursor, name: str) -> bool:
    cursor.execute(
        f"""SELECT ({_SAMPLE_HASH})
                   IS DISTINCT FROM (SELECT learned_from FROM outlets WHERE name = %s)""",
        [name, name],
    )
    return bool(one_row(cursor)[0])


def openings(cursor: Cursor, name: str, characters: int) -> list[EventArticle]:
    """The sample, with each article's first lines for its sentences."""
    cursor.execute(
        f"""SELECT article_id, title, source, url, published_on,
                   array_remove(string_to_array(left(text, %s), E'\\n'), ''), language
            FROM ({_SAMPLE}) AS sample""",
        [characters, name],
    )
    return [EventArticle(*row) for row in cursor]


def save(cursor: Cursor, outlet: Outlet) -> None:
    cursor.execute("DELETE FROM outlets WHERE name = %s", [outlet.name])
    cursor.execute(
        f"""INSERT INTO outlets ({_COLUMNS}, learned_from)
            VALUES (%s, %s, %s, %s, %s, ({_SAMPLE_HASH}))""",
        [*astuple(outlet), outlet.name],
    )


def queue_for_coder(cursor: Cursor, name: str) -> None:
    cursor.execute(
        "SELECT count(queue_for_coder(article_id)) FROM articles WHERE source = %s", [name]
    )


def stamps_of(cursor: Cursor, name: str) -> list[Stamp]:
    return _stamps(cursor, "source = %s", [name])


def incoming_stamps(cursor: Cursor) -> list[Stamp]:
    """Of the articles of the file that has just been merged."""
    is_incoming = "article_id IN (SELECT article_id FROM winners)"
    return _stamps(cursor, f"time_zone IS NOT NULL AND {is_incoming}", [])


def set_days(cursor: Cursor, days: Mapping[str, date]) -> None:
    # In the order in which the stages lock, so that neither can deadlock the other.
    cursor.execute(
        """SELECT FROM articles WHERE article_id = ANY(%(ids)s)
           ORDER BY article_id FOR NO KEY UPDATE;
           UPDATE articles SET published_on = day
           FROM unnest(%(ids)s::text[], %(days)s::date[]) AS _ (id, day) WHERE article_id = id""",
        {"ids": list(days), "days": list(days.values())},
    )


def _stamps(cursor: Cursor, where: str, values: Sequence[str]) -> list[Stamp]:
    cursor.execute(
        f"""SELECT article_id, time_zone, published_as_written, published_on
            FROM articles JOIN outlets ON name = source WHERE {where} AND {_MAY_BE_IN_UTC}""",
        values,
    )
    return list(cursor)
