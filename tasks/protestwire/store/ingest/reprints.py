"""The index of reprints: keys, the links between articles, and their groups.

Under each key, articles stand in order of day and id, and each is compared with the few before it.
So a crowded key costs no more than another, and the pairs depend only on what is stored.
"""

from collections.abc import Collection, Mapping, Sequence
from datetime import date
from typing import Literal

from protestwire.store.database import Cursor, copy_rows

NEIGHBOURS = 2

# The later article, then the earlier.
Pair = tuple[str, str]


def texts(cursor: Cursor, article_ids: Collection[str]) -> dict[str, tuple[str, date | None]]:
    cursor.execute(
        "SELECT article_id, text, published_on FROM articles WHERE article_id = ANY(%s)",
        [list(article_ids)],
    )
    return {article_id: (text, day) for article_id, text, day in cursor}


def add(cursor: Cursor, entries: Mapping[str, tuple[date | None, Sequence[int]]]) -> None:
    rows = (
        (article_id, day or "infinity", f"{{{','.join(map(str, keys))}}}")
        for article_id, (day, keys) in entries.items()
    )
    copy_rows(cursor, "reprint_index", ("article_id", "day", "keys"), rows)
    cursor.execute(
        """INSERT INTO reprint_keys
           SELECT unnest(keys), day, article_id FROM reprint_index WHERE article_id = ANY(%s)""",
        [list(entries)],
    )


def remove(cursor: Cursor, article_ids: Collection[str]) -> None:
    cursor.execute(
        """WITH gone AS (DELETE FROM reprint_index WHERE article_id = ANY(%(ids)s)
                         RETURNING article_id, day, keys)
           DELETE FROM reprint_keys WHERE ctid = ANY(ARRAY(
               SELECT (SELECT ctid FROM reprint_keys WHERE (key, day, article_id)
                                                         = (own.key, gone.day, gone.article_id))
               FROM gone, unnest(keys) AS own (key)));
           DELETE FROM reprint_links WHERE later = ANY(%(ids)s);
           DELETE FROM reprint_links WHERE earlier = ANY(%(ids)s)""",
        {"ids": list(article_ids)},
    )


def neighbours(
    cursor: Cursor, article_ids: Collection[str], side: Literal["earlier", "later"]
) -> set[Pair]:
    """Each of the articles, paired with those next to it on one side."""
    beyond, order = ("<", "DESC") if side == "earlier" else (">", "ASC")
    cursor.execute(
        f"""SELECT DISTINCT entry.article_id, near.article_id
            FROM reprint_index AS entry, unnest(keys) AS own (key), LATERAL (
                SELECT article_id FROM reprint_keys
                WHERE key = own.key AND (day, article_id) {beyond} (entry.day, entry.article_id)
                ORDER BY day {order}, article_id {order} LIMIT {NEIGHBOURS}) AS near
            WHERE entry.article_id = ANY(%s)""",
        [list(article_ids)],
    )
    return {(own, near) if side == "earlier" else (near, own) for own, near in cursor}


def links_from(cursor: Cursor, article_ids: Collection[str]) -> set[Pair]:
    cursor.execute(
        "SELECT later, earlier FROM reprint_links WHERE later = ANY(%s)", [list(article_ids)]
    )
    return set(cursor.fetchall())


def link(cursor: Cursor, pairs: Collection[Pair]) -> None:
    copy_rows(cursor, "reprint_links", ("later", "earlier"), pairs)


def unlink(cursor: Cursor, pairs: Collection[Pair]) -> None:
    cursor.execute(
        """DELETE FROM reprint_links WHERE ctid = ANY(ARRAY(
               SELECT (SELECT ctid FROM reprint_links
                       WHERE (later, earlier) = (lost.later, lost.earlier))
               FROM unnest(%s::text[], %s::text[]) AS lost (later, earlier)))""",
        [[later for later, _ in pairs], [earlier for _, earlier in pairs]],
    )


def originals(cursor: Cursor, article_ids: Collection[str]) -> dict[str, str]:
    """For each indexed article, the original of its group, which may be itself."""
    cursor.execute(
        """SELECT article_id, coalesce(original, article_id) FROM reprint_index
           WHERE article_id = ANY(%s)""",
        [list(article_ids)],
    )
    return dict(cursor.fetchall())


def reprints_of(cursor: Cursor, original_ids: Collection[str]) -> dict[str, str]:
    cursor.execute(
        "SELECT article_id, original FROM reprint_index WHERE original = ANY(%s)",
        [list(original_ids)],
    )
    return dict(cursor.fetchall())


def earliest_first(cursor: Cursor, article_ids: Collection[str]) -> list[str]:
    cursor.execute(
        "SELECT article_id FROM reprint_index WHERE article_id = ANY(%s) ORDER BY day, article_id",
        [list(article_ids)],
    )
    return [article_id for (article_id,) in cursor]


def assign(cursor: Cursor, original_of: Mapping[str, str]) -> None:
    """Record each article's original, and queue it to be marked if `articles` disagrees."""
    cursor.execute(
        """WITH given AS MATERIALIZED (
               SELECT id, nullif(original, id) AS original,
                      (SELECT ctid FROM reprint_index WHERE article_id = id) AS address,
                      (SELECT duplicate_of FROM articles WHERE article_id = id) AS marked
               FROM unnest(%s::text[], %s::text[]) AS pairs (id, original)
           ), queued AS (
               INSERT INTO reprint_backlog
               SELECT id, 'mark' FROM given WHERE marked IS DISTINCT FROM original
           )
           UPDATE reprint_index SET original = given.original FROM given
           WHERE reprint_index.ctid = address
             AND reprint_index.original IS DISTINCT FROM given.original""",
        [list(original_of), list(original_of.values())],
    )
