"""The links that wait to be fetched, and the pages that wait for their file.

A page is stored in the transaction that marks its link as fetched, and stays until its file is
whole. So a kill loses nothing, and repeats no request that had been answered and stored.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import date, datetime

from protestwire.collect.listings import Link
from protestwire.schema.dates import Period
from protestwire.store.database import Cursor, NamedRow, one_row, records

# The next run, and then after 1, 3, 7 and 15 hours.
MOST_ATTEMPTS = 6
_IS_DUE = """(tried_at IS NULL OR tried_at < %(before)s
              AND tried_at + (2 ^ (attempts - 1) - 1) * interval '1 hour' <= now())"""
_WITHOUT_WORDS = "url = NULL, title = NULL, written = NULL, error = NULL"


@dataclass(frozen=True)
class Waiting:
    """A backfill's sitemap has a `depth`."""

    link: Link
    since: date | None
    depth: int | None


def add(
    cursor: Cursor,
    source: str,
    links: Sequence[Link],
    *,
    are_new: bool = False,
    since: date | None = None,
    depth: int | None = None,
) -> None:
    """`are_new` if they have appeared since the last poll, whatever dates they claim."""
    # Two sources may share a sitemap, and each must read it.
    keys = [link.key if depth is None else f"{link.key} {source}" for link in links]
    cursor.execute(
        """INSERT INTO source_links (key, source, url, title, written, listed_at, since, depth)
           SELECT key, name, url, title, written,
                  least(now(), (day + time '12:00') AT TIME ZONE 'UTC'), %s, %s
           FROM sources, unnest(%s::text[], %s::text[], %s::text[], %s::text[], %s::date[])
                AS _ (key, url, title, written, day)
           WHERE name = %s ORDER BY key
           ON CONFLICT (key) DO UPDATE
           SET title = coalesce(source_links.title, excluded.title), written = excluded.written
           WHERE source_links.state = 'waiting' AND source_links.written IS NULL
             AND excluded.written IS NOT NULL""",
        [
            *(since, depth, keys),
            *([getattr(link, name) for link in links] for name in ("url", "title", "written")),
            [None if are_new else link.day for link in links],
            source,
        ],
    )


def restart_backfill(cursor: Cursor, source: str, since: date) -> date:
    """Returns its first day, which is that of an unfinished one if that is earlier."""
    cursor.execute(
        """WITH former AS (DELETE FROM source_links WHERE source = %s AND depth IS NOT NULL
                           RETURNING since, state)
           SELECT least(%s, min(since)) FROM former WHERE state = 'waiting'""",
        [source, since],
    )
    first: date = one_row(cursor)[0]
    return first


def retry_failed(cursor: Cursor, source: str) -> None:
    cursor.execute(
        """UPDATE source_links SET state = 'waiting', attempts = 0
           WHERE source = %s AND error IS NOT NULL AND record IS NULL""",
        [source],
    )


def next_waiting(cursor: Cursor, source: str, before: datetime, shut: list[str]) -> Waiting | None:
    """Today's news before a backfill's. None of the `shut` hosts."""
    cursor.execute(
        f"""SELECT key, url, title, written, since, depth FROM source_links
            WHERE source = %(source)s AND state = 'waiting' AND {_IS_DUE}
              AND split_part(url, '/', 3) <> ALL(%(shut)s)
              AND EXISTS (SELECT FROM sources WHERE name = %(source)s AND NOT is_paused)
            ORDER BY attempts, since IS NOT NULL, listed_at LIMIT 1""",
        {"source": source, "before": before, "shut": shut},
    )
    return next((Waiting(Link(*row[:4]), *row[4:]) for row in cursor), None)


def untried(cursor: Cursor, sources: list[str]) -> int:
    cursor.execute(
        """SELECT count(*) FROM source_links
           WHERE source = ANY(%s) AND state = 'waiting' AND attempts = 0""",
        [sources],
    )
    return int(one_row(cursor)[0])


def postpone(cursor: Cursor, key: str) -> None:
    cursor.execute("UPDATE source_links SET tried_at = now() WHERE key = %s", [key])


def note_failure(cursor: Cursor, key: str, error: str, is_final: bool) -> None:
    cursor.execute(
        """UPDATE source_links SET attempts = attempts + 1, tried_at = now(), error = %s,
               state = CASE WHEN %s OR attempts + 1 >= %s THEN 'failed' ELSE state END
           WHERE key = %s AND state = 'waiting'""",
        [error, is_final, MOST_ATTEMPTS, key],
    )


def note_done(cursor: Cursor, key: str, state: str = "fetched") -> None:
    cursor.execute(
        f"""UPDATE source_links SET state = %s, tried_at = now(), {_WITHOUT_WORDS}
            WHERE key = %s AND state = 'waiting'""",
        [state, key],
    )


def keep_record(cursor: Cursor, key: str, record: bytes) -> None:
    cursor.execute(
        "UPDATE source_links SET record = %s, file = NULL WHERE key = %s AND state = 'waiting'",
        [record, key],
    )


def note_redirect(cursor: Cursor, key: str, target: str) -> None:
    """The page at `target` has been fetched by way of `key`."""
    cursor.execute(
        f"""INSERT INTO source_links (key, source, state, listed_at)
            SELECT %s, source, 'repeat', listed_at FROM source_links WHERE key = %s
            ON CONFLICT (key) DO UPDATE SET state = 'repeat', {_WITHOUT_WORDS}
            WHERE source_links.state IN ('waiting', 'failed')""",
        [target, key],
    )


def count_repeat(cursor: Cursor, key: str) -> int:
    """How many links have led to this page since it was fetched. 0 if it has not been."""
    cursor.execute(
        """UPDATE source_links SET repeats = repeats + 1
           WHERE key = %s AND state IN ('fetched', 'repeat', 'forgotten') RETURNING repeats""",
        [key],
    )
    return int(next(iter(cursor), (0,))[0])


def with_records(cursor: Cursor) -> list[str]:
    cursor.execute("SELECT DISTINCT source FROM source_links WHERE record IS NOT NULL")
    return [source for (source,) in cursor]


def assign_file(cursor: Cursor, source: str, file: str) -> list[str]:
    """To the records that have none. Returns all the source's files that are yet to be written."""
    cursor.execute(
        """UPDATE source_links SET file = %(file)s
           WHERE source = %(source)s AND record IS NOT NULL AND file IS NULL;
           SELECT DISTINCT file FROM source_links
           WHERE source = %(source)s AND record IS NOT NULL ORDER BY 1""",
        {"file": file, "source": source},
    )
    return [name for (name,) in cursor]


def take_records(cursor: Cursor, source: str, file: str) -> Iterator[bytes]:
    """Always in the same order. They are gone once the transaction commits."""
    condition = "source = %(source)s AND file = %(file)s AND record IS NOT NULL"
    values = {"source": source, "file": file}
    cursor.execute(
        f"SELECT record FROM source_links WHERE {condition} ORDER BY key FOR UPDATE", values
    )
    yield from (bytes(record) for (record,) in cursor)
    cursor.execute(f"UPDATE source_links SET record = NULL WHERE {condition}", values)


def count_days(cursor: Cursor, source: str) -> None:
    cursor.execute(
        """SELECT pg_advisory_xact_lock(hashtext('protestwire source days'));
           DELETE FROM source_days WHERE source = %(source)s;
           INSERT INTO source_days
           SELECT source, utc_day(listed_at), count(*) FILTER (WHERE state = 'fetched'),
                  count(error), count(*) FILTER (WHERE state = 'waiting' AND error IS NULL)
           FROM source_links WHERE source = %(source)s AND depth IS NULL
             AND state IN ('waiting', 'fetched', 'failed') GROUP BY 1, 2""",
        {"source": source},
    )


def failures(cursor: Cursor, source: str, limit: int | None) -> list[NamedRow]:
    cursor.execute(
        """SELECT url, error, attempts, state = 'failed' AS is_final FROM source_links
           WHERE source = %s AND error IS NOT NULL ORDER BY tried_at DESC LIMIT %s""",
        [source, limit],
    )
    return records(cursor)


def source_names(cursor: Cursor) -> list[str]:
    cursor.execute("SELECT name FROM sources UNION SELECT source FROM source_days")
    return [name for (name,) in cursor]


def forget(cursor: Cursor, source: str, keys: list[str] | None, period: Period | None) -> None:
    """Those that still have an address, a title or a page."""
    cursor.execute(
        f"""UPDATE source_links SET state = 'forgotten', record = NULL, {_WITHOUT_WORDS}
            WHERE source = %(source)s AND (url IS NOT NULL OR record IS NOT NULL)
              AND coalesce(key = ANY(%(keys)s), true)
              AND coalesce(utc_day(listed_at) BETWEEN %(first)s AND %(last)s, true)""",
        {
            "source": source,
            "keys": keys,
            "first": period and period.first,
            "last": period and period.last,
        },
    )
    if cursor.rowcount:
        count_days(cursor, source)
