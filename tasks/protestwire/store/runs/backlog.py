"""Articles on their way through split, classify and load, in shards."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Literal

from protestwire.store.database import Cursor, one_row
from protestwire.store.ingest.articles import wait_for_other_merges
from protestwire.store.runs.runs import Run

Stage = Literal["split", "classify", "load"]

# About 3,000 sentences: full batches for the model, and little to redo after a failure.
CHARACTERS_PER_SHARD = 400_000
# Once with its shard and twice alone: then the article is the cause, not a passing kill.
MOST_ATTEMPTS = 3

# Spelt so that the nightly run's rows are found through their index.
_IN_QUEUE = "(backfill_model = %(queue)s OR %(queue)s IS NULL AND backfill_model IS NULL)"
_IS_NOT_GIVEN_UP = f"(error IS NULL OR attempts < {MOST_ATTEMPTS})"


@dataclass(frozen=True)
class Shard:
    """The articles of one queue from one id to another, both included."""

    first: str
    last: str
    articles: int
    backfill_model: str | None = None


@dataclass(frozen=True)
class Suspect:
    article_id: str
    attempts: int
    has_failed: bool


def plan(cursor: Cursor, run: Run, characters: int = CHARACTERS_PER_SHARD) -> list[Shard]:
    """Shards for the run's whole queue, including what earlier runs left."""
    wait_for_other_merges(cursor)
    cursor.execute(
        f"""SELECT min(article_id), max(article_id), count(*)
            FROM (SELECT article_id,
                         sum(characters) OVER (ORDER BY article_id) / %(characters)s AS shard
                  FROM backlog WHERE {_IN_QUEUE} AND {_IS_NOT_GIVEN_UP}) AS numbered
            GROUP BY shard ORDER BY shard""",
        {"characters": characters, "queue": run.backfill_model},
    )
    shards = [Shard(first, last, size, run.backfill_model) for first, last, size in cursor]
    cursor.execute(
        "UPDATE runs SET planned_at = clock_timestamp(), planned_articles = %s WHERE run_id = %s",
        [sum(shard.articles for shard in shards), run.run_id],
    )
    return shards


def claim(
    cursor: Cursor, shard: Shard, stage: Stage, among: Sequence[str] | None = None
) -> list[str]:
    """Lock the shard's articles that wait for `stage` until the transaction ends."""
    waiting = f"""
        SELECT article_id FROM backlog
        WHERE article_id BETWEEN %(first)s AND %(last)s AND stage = %(stage)s
          AND (%(among)s::text[] IS NULL OR article_id = ANY(%(among)s))
          AND {_IN_QUEUE} AND {_IS_NOT_GIVEN_UP} ORDER BY 1"""
    names = {
        "first": shard.first,
        "last": shard.last,
        "queue": shard.backfill_model,
        "stage": stage,
        "among": None if among is None else list(among),
    }
    cursor.execute(waiting, names)
    locked = lock(cursor, [article_id for (article_id,) in cursor])
    # Asked again, because another run may have done the work while this one waited.
    cursor.execute(waiting, names | {"among": locked})
    return [article_id for (article_id,) in cursor]


def lock(cursor: Cursor, article_ids: Sequence[str]) -> list[str]:
    """Whoever changes rows of the backlog first locks their articles, in this order."""
    cursor.execute(
        "SELECT article_id FROM articles WHERE article_id = ANY(%s) ORDER BY 1 FOR NO KEY UPDATE",
        [list(article_ids)],
    )
    return [article_id for (article_id,) in cursor]


def advance(
    cursor: Cursor, article_ids: Sequence[str], stage: Stage, model: str | None = None
) -> None:
    cursor.execute(
        """UPDATE backlog SET stage = %s, classified_by = %s, attempts = 0, error = NULL
           WHERE article_id = ANY(%s)""",
        [stage, model, list(article_ids)],
    )


def remove(cursor: Cursor, article_ids: Sequence[str]) -> None:
    cursor.execute("DELETE FROM backlog WHERE article_id = ANY(%s)", [list(article_ids)])


def suspects(cursor: Cursor, article_ids: Sequence[str]) -> list[Suspect]:
    """Those on which their stage has failed, or begun and not come back."""
    cursor.execute(
        """SELECT article_id, attempts, error IS NOT NULL FROM backlog
           WHERE article_id = ANY(%s) AND (attempts > 0 OR error IS NOT NULL) ORDER BY 1""",
        [list(article_ids)],
    )
    return [Suspect(*row) for row in cursor]


def count_attempt(cursor: Cursor, article_ids: Sequence[str], step: int = 1) -> None:
    cursor.execute(
        "UPDATE backlog SET attempts = greatest(attempts + %s, 0) WHERE article_id = ANY(%s)",
        [step, list(article_ids)],
    )


def set_aside(cursor: Cursor, errors: Mapping[str, str], *, give_up: bool = False) -> None:
    """Every run tries such an article again, unless it is given up."""
    cursor.execute(
        """UPDATE backlog SET error = cause, attempts = %s
           FROM unnest(%s::text[], %s::text[]) AS failed (id, cause) WHERE article_id = id""",
        [MOST_ATTEMPTS if give_up else 0, list(errors), list(errors.values())],
    )


def left_by(cursor: Cursor, run: Run) -> int:
    """Articles that the run should have loaded or set aside, and has not."""
    cursor.execute(
        f"""SELECT count(*) FROM backlog, runs
            WHERE run_id = %(run)s AND queued_at <= coalesce(planned_at, 'infinity')
              AND {_IN_QUEUE} AND backlog.error IS NULL""",
        {"run": run.run_id, "queue": run.backfill_model},
    )
    return int(one_row(cursor)[0])
