"""Sources, their feeds, and how they are doing."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import astuple, dataclass
from datetime import datetime

from protestwire.collect.addresses import Site
from protestwire.collect.client import Pace
from protestwire.collect.discovery import Found
from protestwire.store.database import Cursor, Database, NamedRow, one_row, records

_LOCK = "hashtext('protestwire collect')"


@dataclass(frozen=True)
class Source:
    name: str
    site: Site
    is_paused: bool
    added_at: datetime


@dataclass(frozen=True)
class Feed:
    source: str
    url: str
    depth: int
    etag: str | None
    modified: str | None
    last_keys: list[str]
    succeeded_at: datetime | None


@contextmanager
def sole_collector(database: Database) -> Iterator[datetime | None]:
    """Yields the server's time, or None if another is at work."""
    with database.transaction() as cursor:
        cursor.execute(f"SELECT pg_try_advisory_lock({_LOCK}), now()")
        is_sole, now = one_row(cursor)
    try:
        yield now if is_sole else None
    finally:
        if is_sole and not database.connection.closed:
            with database.transaction() as cursor:
                cursor.execute(f"SELECT pg_advisory_unlock({_LOCK})")


def listed(cursor: Cursor) -> list[Source]:
    """Those that have waited longest first."""
    cursor.execute(
        """SELECT name, site, private_addresses, is_paused, added_at FROM sources ORDER BY
           (SELECT max(polled_at) FROM source_feeds WHERE source = name) NULLS FIRST, name"""
    )
    return [Source(name, Site(site, own), *rest) for name, site, own, *rest in cursor]


def save(cursor: Cursor, name: str, site: Site) -> None:
    cursor.execute(
        """INSERT INTO sources (name, site, private_addresses) VALUES (%s, %s, %s)
           ON CONFLICT (name) DO UPDATE
           SET (site, private_addresses) = (excluded.site, excluded.private_addresses)""",
        [name, site.origin, list(site.private_addresses)],
    )


def set_paused(cursor: Cursor, name: str, is_paused: bool) -> None:
    cursor.execute("UPDATE sources SET is_paused = %s WHERE name = %s", [is_paused, name])


def remove(cursor: Cursor, name: str) -> None:
    """What it has fetched stays known, and its past gaps stay gaps."""
    cursor.execute(
        """DELETE FROM sources WHERE name = %(name)s;
           DELETE FROM source_links WHERE source = %(name)s AND record IS NULL
             AND (state IN ('waiting', 'failed') OR depth IS NOT NULL)""",
        {"name": name},
    )


def clear_missed_polls(cursor: Cursor, name: str) -> None:
    cursor.execute("DELETE FROM missed_polls WHERE source = %s", [name])


def add_feeds(cursor: Cursor, name: str, found: Sequence[Found]) -> None:
    cursor.executemany(
        """INSERT INTO source_feeds (source, url, kind, is_polled) VALUES (%s, %s, %s, %s)
           ON CONFLICT (source, url) DO UPDATE SET parent = NULL, depth = 0,
               is_polled = source_feeds.is_polled OR excluded.is_polled""",
        [(name, one.url, one.kind, one.is_polled) for one in found],
    )


def drop_feed(cursor: Cursor, name: str, url: str) -> bool:
    cursor.execute("DELETE FROM source_feeds WHERE source = %s AND url = %s", [name, url])
    return bool(cursor.rowcount)


def next_feed(cursor: Cursor, name: str, before: datetime) -> Feed | None:
    cursor.execute(
        """SELECT source, url, depth, etag, modified, last_keys, succeeded_at
           FROM source_feeds JOIN sources ON name = source
           WHERE source = %s AND is_polled AND NOT is_paused AND coalesce(polled_at < %s, true)
           ORDER BY depth, succeeded_at NULLS FIRST, url LIMIT 1""",
        [name, before],
    )
    return next((Feed(*row) for row in cursor), None)


def note_poll(cursor: Cursor, feed: Feed, kind: str | None = None) -> None:
    cursor.execute(
        """UPDATE source_feeds SET (etag, modified, last_keys, kind, polled_at, succeeded_at, error)
               = (%s, %s, %s, coalesce(%s, kind), now(), now(), NULL)
           WHERE source = %s AND url = %s""",
        [feed.etag, feed.modified, feed.last_keys, kind, feed.source, feed.url],
    )


def note_failed_poll(cursor: Cursor, feed: Feed, error: str) -> None:
    cursor.execute(
        "UPDATE source_feeds SET polled_at = now(), error = %s WHERE source = %s AND url = %s",
        [error, feed.source, feed.url],
    )


def note_missed_polls(cursor: Cursor, feed: Feed) -> None:
    cursor.execute(
        "INSERT INTO missed_polls VALUES (%s, %s, now())", [feed.source, feed.succeeded_at]
    )


def set_children(cursor: Cursor, index: Feed, urls: list[str]) -> None:
    cursor.execute(
        """DELETE FROM source_feeds
           WHERE source = %(source)s AND parent = %(url)s AND url <> ALL(%(urls)s);
           INSERT INTO source_feeds (source, url, is_polled, parent, depth)
           SELECT source, child, true, url, depth + 1
           FROM source_feeds, unnest(%(urls)s::text[]) AS child
           WHERE source = %(source)s AND url = %(url)s ON CONFLICT DO NOTHING""",
        {"source": index.source, "url": index.url, "urls": urls},
    )


def feeds(cursor: Cursor, name: str | None = None) -> list[NamedRow]:
    cursor.execute(
        """SELECT source, url, kind, is_polled, succeeded_at, error FROM source_feeds
           WHERE source = coalesce(%s, source) ORDER BY source, NOT is_polled, depth, url""",
        [name],
    )
    return records(cursor)


def health(cursor: Cursor) -> list[NamedRow]:
    """Those with a problem first. A gap that is over stays one for a week."""
    cursor.execute(
        """WITH problems AS (
               SELECT source, string_agg(DISTINCT reason, '; ' ORDER BY reason) AS problem
               FROM collection_gaps WHERE last_day > utc_day(now()) - 7 GROUP BY 1
           ), counted AS (
               SELECT source, sum(fetched) AS fetched, sum(failed) AS failed,
                      sum(waiting) AS waiting,
                      round(coalesce(sum(fetched) FILTER (WHERE day > utc_day(now()) - 28), 0)
                            / least(28.0, greatest(1, utc_day(now()) - min(day) + 1)), 1) AS rate
               FROM source_days GROUP BY 1)
           SELECT name AS source, site, country_code, time_zone, is_paused,
                  (SELECT max(succeeded_at) FROM source_feeds WHERE source = name) AS last_success,
                  coalesce(rate, 0)::float AS articles_a_day, coalesce(fetched, 0) AS fetched,
                  coalesce(waiting, 0) AS waiting, coalesce(failed, 0) AS failed, problem,
                  coalesce((SELECT min(error) FROM source_feeds WHERE source = name),
                           (SELECT error FROM source_links WHERE source = name AND error IS NOT NULL
                            ORDER BY tried_at DESC LIMIT 1)) AS last_error
           FROM sources LEFT JOIN outlets USING (name)
           LEFT JOIN problems ON problems.source = name LEFT JOIN counted ON counted.source = name
           ORDER BY problem IS NULL, name"""
    )
    return records(cursor)


def paces(cursor: Cursor) -> list[Pace]:
    cursor.execute("SELECT host, asked_at, delay, paused_until, failures FROM host_paces")
    return [Pace(*row) for row in cursor]


def save_pace(cursor: Cursor, pace: Pace) -> None:
    cursor.execute(
        """INSERT INTO host_paces VALUES (%s, %s, %s, %s, %s) ON CONFLICT (host) DO UPDATE
           SET (asked_at, delay, paused_until, failures)
             = (excluded.asked_at, excluded.delay, excluded.paused_until, excluded.failures)""",
        astuple(pace),
    )
