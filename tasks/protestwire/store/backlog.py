"""Articles on their way through split, classify and load, in shards."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from protestwire.store.articles import wait_for_other_merges
from protestwire.store.database import Cursor, one_row
from protestwire.store.runs import Run

Stage = Literal["split", "classify", "load"]

# About 3,000 sentences: full batches for the model, and little to redo after a failure.
CHARACTERS_PER_SHARD = 400_000


@dataclass(frozen=True)
class Shard:
    """The backlog's articles from one id to another, both included."""

    first: str
    last: str
    articles: int


def plan(cursor: Cursor, run: Run, characters: int = CHARACTERS_PER_SHARD) -> list[Shard]:
    """Shards for the whole backlog, including what earlier runs left."""
    wait_for_other_merges(cursor)
    cursor.execute("UPDATE runs SET planned_at = clock_timestamp() WHERE run_id = %s", [run.run_id])
    cursor.execute(
        """SELECT min(article_id), max(article_id), count(*)
           FROM (SELECT article_id, sum(characters) OVER (ORDER BY article_id) / %s AS shard
                 FROM backlog) AS numbered
           GROUP BY shard ORDER BY shard""",
        [characters],
    )
    return [Shard(*row) for row in cursor]


def claim(cursor: Cursor, shard: Shard, stage: Stage) -> list[str]:
    """Lock the shard's articles that wait for `stage` until the transaction ends."""
    cursor.execute(
        """SELECT article_id FROM articles WHERE article_id IN
               (SELECT article_id FROM backlog WHERE article_id BETWEEN %s AND %s AND stage = %s)
           ORDER BY article_id FOR NO KEY UPDATE""",
        [shard.first, shard.last, stage],
    )
    # Asked again, because another run may have done the work while this one waited.
    cursor.execute(
        "SELECT article_id FROM backlog WHERE article_id = ANY(%s) AND stage = %s ORDER BY 1",
        [[article_id for (article_id,) in cursor], stage],
    )
    return [article_id for (article_id,) in cursor]


def advance(cursor: Cursor, article_ids: Sequence[str], stage: Stage) -> None:
    cursor.execute(
        "UPDATE backlog SET stage = %s WHERE article_id = ANY(%s)", [stage, list(article_ids)]
    )


def remove(cursor: Cursor, article_ids: Sequence[str]) -> None:
    cursor.execute("DELETE FROM backlog WHERE article_id = ANY(%s)", [list(article_ids)])


def left_by(cursor: Cursor, run: Run) -> int:
    """Articles that the run should have loaded and has not."""
    cursor.execute(
        """SELECT count(*) FROM backlog, runs
           WHERE run_id = %s AND queued_at <= coalesce(planned_at, 'infinity')""",
        [run.run_id],
    )
    return int(one_row(cursor)[0])
