"""Samples of articles, and their queues.

A series of samples covers each article once: each is drawn from those that came after the last.
"""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date

from protestwire.estimation.design import Turn
from protestwire.store.database import Cursor, one_row, records

_OF_A_SAMPLE = "sampled_articles sample_strata framed_articles framed_events framed_reports"


@dataclass(frozen=True)
class Sample:
    sample_id: int
    drawn_on: date
    seed: int
    # How many it was drawn from. `sizes` has those that are left, by stratum.
    articles: int
    sizes: dict[str, int]
    queue: list[Turn]

    @property
    def size(self) -> int:
        return sum(self.sizes.values())

    @property
    def checked(self) -> int:
        return sum(turn.is_checked for turn in self.queue)


def series(cursor: Cursor, last: int | None = None) -> list[Sample]:
    """Up to that sample, or the newest. The oldest first, and none if there is no such sample."""
    cursor.execute(
        """SELECT sample_id, (drawn_at AT TIME ZONE 'UTC')::date AS drawn_on, seed, articles,
                  (SELECT coalesce(json_object_agg(stratum, size ORDER BY stratum), '{}')
                   FROM sample_strata WHERE sample_id = samples.sample_id AND size > 0) AS sizes
           FROM article_samples AS samples,
                (SELECT sample_id, coalesce(first_sample, sample_id) FROM article_samples
                 WHERE coalesce(sample_id = %s, true) ORDER BY 1 DESC LIMIT 1) AS _ (last, first)
           WHERE coalesce(first_sample, sample_id) = first AND sample_id <= last ORDER BY 1""",
        [last],
    )
    return [Sample(**row, queue=_queue(cursor, row["sample_id"])) for row in records(cursor)]


def _queue(cursor: Cursor, sample_id: int) -> list[Turn]:
    cursor.execute(
        """SELECT drawn.article_id, stratum, coalesce(bool_or(state = 'done'), false),
                  coalesce(bool_or(checks.sample_id = drawn.sample_id), false)
           FROM sampled_articles AS drawn LEFT JOIN article_checks AS checks
             ON checks.article_id = drawn.article_id AND NOT is_second
                AND state IN ('done', 'skipped')
           WHERE drawn.sample_id = %s GROUP BY 1, 2, position ORDER BY position""",
        [sample_id],
    )
    return [Turn(*row) for row in cursor]


def add(cursor: Cursor, by: str, seed: int, first_sample: int | None) -> int:
    cursor.execute(
        """INSERT INTO article_samples (drawn_by, seed, first_sample) VALUES (%s, %s, %s)
           RETURNING sample_id""",
        [by, seed, first_sample],
    )
    return int(one_row(cursor)[0])


def empty(cursor: Cursor, sample_id: int, by: str, seed: int) -> None:
    """To be drawn again under its number."""
    for table in _OF_A_SAMPLE.split():
        cursor.execute(f"DELETE FROM {table} WHERE sample_id = %s", [sample_id])
    cursor.execute(
        """UPDATE article_samples SET (drawn_by, seed, drawn_at) = (%s, %s, clock_timestamp())
           WHERE sample_id = %s""",
        [by, seed, sample_id],
    )


def lengthen(cursor: Cursor, sample: Sample, strata: Sequence[str]) -> None:
    """For each of these strata in turn, its next article by lot joins the queue."""
    wanted = Counter(strata)
    cursor.execute(
        """WITH lots AS (
               SELECT name AS stratum, article_id,
                      row_number() OVER (PARTITION BY name ORDER BY lot) AS rank
               FROM unnest(%(names)s::text[], %(numbers)s::int[]) AS wanted (name, number),
               LATERAL (
                   SELECT article_id,
                          md5(concat_ws(' ', %(seed)s, sample_id, article_id)) COLLATE "C" AS lot
                   FROM framed_articles AS framed WHERE sample_id = %(sample)s AND stratum = name
                     AND article_id NOT IN
                         (SELECT article_id FROM sampled_articles WHERE sample_id = %(sample)s)
                   ORDER BY lot LIMIT number) AS lowest
           ), turns AS (
               SELECT *, row_number() OVER (PARTITION BY stratum ORDER BY turn) AS rank
               FROM unnest(%(strata)s::text[]) WITH ORDINALITY AS _ (stratum, turn))
           INSERT INTO sampled_articles (sample_id, article_id, stratum, position)
           SELECT %(sample)s, article_id, stratum, turn + (
                      SELECT coalesce(max(position), -1) FROM sampled_articles
                      WHERE sample_id = %(sample)s)
           FROM lots JOIN turns USING (stratum, rank)""",
        {
            "sample": sample.sample_id,
            "seed": sample.seed,
            "strata": list(strata),
            "names": list(wanted),
            "numbers": list(wanted.values()),
        },
    )
