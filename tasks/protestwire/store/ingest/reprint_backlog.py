"""Articles that wait to be compared, or to have `duplicate_of` written.

A batch never waits for a row of `articles`, so it cannot be part of a deadlock.
"""

from collections.abc import Collection
from typing import Literal

from psycopg2.extras import Json

from protestwire.store.database import Cursor, one_row

ReprintStage = Literal["compare", "mark"]

_IS_NO_BACKFILLS = """NOT EXISTS (
    SELECT FROM backlog
    WHERE article_id = reprint_backlog.article_id AND backfill_model IS NOT NULL)"""


def begin_batch(cursor: Cursor) -> None:
    """Batches take turns. All their queries are index lookups, whatever the statistics say."""
    cursor.execute(
        """SELECT pg_advisory_xact_lock(hashtext('protestwire reprints'));
           SET LOCAL enable_seqscan = off; SET LOCAL enable_bitmapscan = off;
           SET LOCAL enable_hashjoin = off; SET LOCAL enable_mergejoin = off;
           SET LOCAL jit = off; SET LOCAL max_parallel_workers_per_gather = 0"""
    )


def waiting(cursor: Cursor, *, with_backfills: bool = True) -> int:
    cursor.execute(
        f"""SELECT count(DISTINCT article_id) FROM reprint_backlog
            WHERE stage = 'compare' AND (%s OR {_IS_NO_BACKFILLS})""",
        [with_backfills],
    )
    return int(one_row(cursor)[0])


def next_batch(
    cursor: Cursor, stage: ReprintStage, after: str, limit: int, *, with_backfills: bool = True
) -> list[str]:
    cursor.execute(
        f"""SELECT DISTINCT article_id FROM reprint_backlog
            WHERE stage = %s AND article_id > %s AND (%s OR {_IS_NO_BACKFILLS})
            ORDER BY article_id LIMIT %s""",
        [stage, after, with_backfills, limit],
    )
    return [article_id for (article_id,) in cursor]


def sizes(cursor: Cursor, article_ids: Collection[str]) -> dict[str, int]:
    cursor.execute(
        "SELECT article_id, octet_length(text) FROM articles WHERE article_id = ANY(%s)",
        [list(article_ids)],
    )
    return dict(cursor.fetchall())


def remove(cursor: Cursor, stage: ReprintStage, article_ids: Collection[str]) -> None:
    cursor.execute(
        "DELETE FROM reprint_backlog WHERE stage = %s AND article_id = ANY(%s)",
        [stage, list(article_ids)],
    )


def mark(cursor: Cursor, article_ids: Collection[str]) -> tuple[list[str], list[str]]:
    """Write `duplicate_of`. Returns those written, and the locked rows that keep others waiting."""
    cursor.execute(
        "SELECT article_id, original FROM reprint_index WHERE article_id = ANY(%s)",
        [list(article_ids)],
    )
    original_of: dict[str, str | None] = dict(cursor.fetchall())
    held, busy = _try_to_lock(cursor, original_of, "NO KEY UPDATE")
    # The foreign key would wait for an original that is being deleted.
    present, vanishing = _try_to_lock(cursor, set(filter(None, original_of.values())), "KEY SHARE")
    postponed = busy | {key for key in held if original_of[key] in vanishing}
    ready = list(held - postponed)
    cursor.execute(
        """UPDATE articles SET duplicate_of = %s::jsonb ->> article_id
           WHERE article_id = ANY(%s)""",
        [Json({key: original_of[key] for key in ready if original_of[key] in present}), ready],
    )
    remove(cursor, "mark", set(article_ids) - postponed)
    return ready, sorted(busy | vanishing)


def _try_to_lock(
    cursor: Cursor, article_ids: Collection[str], strength: str
) -> tuple[set[str], set[str]]:
    """The articles that are now locked, and those that someone else holds."""
    select = "SELECT article_id FROM articles WHERE article_id = ANY(%s)"
    cursor.execute(f"{select} FOR {strength} SKIP LOCKED", [list(article_ids)])
    held = {article_id for (article_id,) in cursor}
    cursor.execute(select, [list(set(article_ids) - held)])
    return held, {article_id for (article_id,) in cursor}


def wait_for(cursor: Cursor, article_id: str) -> None:
    """Call this in a transaction that holds no other lock."""
    cursor.execute("SELECT FROM articles WHERE article_id = %s FOR NO KEY UPDATE", [article_id])
