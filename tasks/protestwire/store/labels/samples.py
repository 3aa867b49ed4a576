"""Stratified random samples of sentences, and how far each is labelled."""

from collections.abc import Mapping

from protestwire.store.database import Cursor, NamedRow, one_row, records
from protestwire.store.labels.review_labels import IS_FROM_QUEUE

# The labels that any queue has given the row `sampled`. Nobody is asked for a second one.
ANSWER = f"""
    SELECT labels.label_id FROM labelled_articles AS article
    JOIN labelled_sentences AS sentence USING (labelled_article_id)
    JOIN labels USING (labelled_sentence_id)
    WHERE article.article_id = sampled.article_id AND sentence.text = sampled.text
      AND {IS_FROM_QUEUE}"""
_REACHED = """(SELECT coalesce(max(turn), -1) FROM sampled_sentences
               WHERE sample_id = %(sample)s AND (label_id IS NOT NULL OR is_skipped))"""
# A sentence that its article has twice is asked once.
_FIRST_TURN = """(SELECT min(turn) FROM sampled_sentences
                  WHERE sample_id = %(sample)s AND article_id = %(article)s AND text = %(text)s)"""
# Of each test sentence that a sample has. They average 1, which is what other labels weigh.
WEIGHTS = """(
    WITH scored AS (
        SELECT sample_id, labelled_sentence_id,
               (stratum_sizes ->> stratum)::float / count(*) OVER (PARTITION BY sample_id, stratum)
                   AS stands_for
        FROM samples JOIN sampled_sentences USING (sample_id) JOIN labels USING (label_id)
        JOIN labelled_sentences USING (labelled_sentence_id)
        JOIN labelled_articles USING (labelled_article_id)
        WHERE split = 'test' AND NOT is_withheld
    ), in_sample AS (
        SELECT labelled_sentence_id,
               stands_for / avg(stands_for) OVER (PARTITION BY sample_id) AS weight
        FROM scored)
    SELECT labelled_sentence_id, round((sum(weight) / avg(sum(weight)) OVER ())::numeric, 9)::float
               AS weight
    FROM in_sample GROUP BY 1) AS weights"""


def lock(cursor: Cursor) -> None:
    cursor.execute("SELECT pg_advisory_xact_lock(hashtext('protestwire sample'))")


def draw(cursor: Cursor, wanted: Mapping[str, int], by: str) -> int:
    """Up to so many of each stratum, mixed evenly through the queue. Returns how many in all."""
    cursor.execute(
        """WITH population AS MATERIALIZED (
               SELECT article_id, position, model,
                      CASE WHEN is_screened_out THEN 'screened' WHEN NOT is_event THEN 'negative'
                           WHEN event_score < threshold THEN 'passing' ELSE 'found' END AS stratum
               FROM articles JOIN predictions USING (article_id), article_threshold
               WHERE model = classified_by AND duplicate_of IS NULL
           ), drawn AS (
               SELECT some_of_it.*,
                      (row_number() OVER (PARTITION BY stratum ORDER BY lot) - random()) / share
                          AS moment
               FROM unnest(%(strata)s::text[], %(shares)s::int[]) AS wanted (name, share),
                    LATERAL (SELECT *, random() AS lot FROM population WHERE stratum = name
                             ORDER BY lot LIMIT share) AS some_of_it
           ), sample AS (
               INSERT INTO samples (stratum_sizes, models, drawn_by)
               SELECT jsonb_object_agg(stratum, size),
                      ARRAY(SELECT DISTINCT model FROM drawn ORDER BY 1), %(by)s
               FROM (SELECT stratum, count(*) AS size FROM population GROUP BY 1) AS sizes
               HAVING count(*) > 0 RETURNING sample_id)
           INSERT INTO sampled_sentences
           SELECT sample_id, row_number() OVER (ORDER BY moment) - 1, article_id, position, text,
                  stratum
           FROM sample, drawn JOIN sentences USING (article_id, position)""",
        {"strata": list(wanted), "shares": list(wanted.values()), "by": by},
    )
    return cursor.rowcount


def newest_first(cursor: Cursor, limit: int, offset: int = 0) -> list[NamedRow]:
    cursor.execute(
        """SELECT *, count(*) OVER () AS total,
                  (SELECT count(*) FROM sampled_sentences WHERE sample_id = samples.sample_id)
                      AS size
           FROM samples ORDER BY sample_id DESC LIMIT %s OFFSET %s""",
        [limit, offset],
    )
    return records(cursor)


def find(cursor: Cursor, sample_id: int | None = None) -> int | None:
    """That sample if it exists. By default the newest."""
    cursor.execute(
        "SELECT max(sample_id) FROM samples WHERE sample_id = coalesce(%s, sample_id)", [sample_id]
    )
    found: int | None = one_row(cursor)[0]
    return found


def note_answer(cursor: Cursor, sample_id: int, article_id: str, text: str) -> None:
    _note(cursor, f"label_id = ({ANSWER} ORDER BY 1 DESC LIMIT 1)", sample_id, article_id, text)


def note_skip(cursor: Cursor, sample_id: int, article_id: str, text: str) -> None:
    _note(cursor, "is_skipped = true", sample_id, article_id, text)


def _note(cursor: Cursor, change: str, sample_id: int, article_id: str, text: str) -> None:
    cursor.execute(
        f"""UPDATE sampled_sentences AS sampled SET {change}
            WHERE sample_id = %(sample)s AND turn = {_FIRST_TURN}""",
        {"sample": sample_id, "article": article_id, "text": text},
    )


def adopt_answers(cursor: Cursor, sample_id: int) -> None:
    """Labels from other queues and samples count only as this queue passes their sentences.

    They were chosen by other rules, so those further on would not be a random draw.
    """
    cursor.execute(
        f"""UPDATE sampled_sentences AS sampled SET label_id = ({ANSWER} ORDER BY 1 LIMIT 1)
            WHERE sample_id = %(sample)s AND label_id IS NULL AND EXISTS ({ANSWER})
              AND turn < ALL (SELECT turn FROM sampled_sentences AS sampled
                              WHERE sample_id = %(sample)s AND turn > {_REACHED}
                                AND NOT EXISTS ({ANSWER}) ORDER BY turn LIMIT 1)""",
        {"sample": sample_id},
    )


def tally(cursor: Cursor, sample_id: int) -> dict[str, tuple[int, int]]:
    """Each stratum's labelled sentences, and the events among them.

    Labels given with the model's answer in view have no vote.
    """
    cursor.execute(
        f"""WITH counting AS (
                SELECT turn, stratum, labelled_sentence_id
                FROM sampled_sentences JOIN labels USING (label_id) WHERE sample_id = %s
            ), votes AS (
                SELECT DISTINCT ON (turn, labeller) turn, stratum, is_event, is_final, labelled_at
                FROM counting JOIN labels USING (labelled_sentence_id) WHERE {IS_FROM_QUEUE}
                ORDER BY turn, labeller, is_final DESC, labelled_at DESC
            ), answers AS (
                SELECT DISTINCT ON (turn) stratum, is_event FROM votes
                ORDER BY turn, is_final DESC,
                         CASE WHEN NOT is_final THEN count(*) OVER (PARTITION BY turn, is_event) END
                             DESC, labelled_at DESC)
            SELECT stratum, count(*), count(*) FILTER (WHERE is_event) FROM answers GROUP BY 1""",
        [sample_id],
    )
    return {stratum: (labelled, events) for stratum, labelled, events in cursor}


def unanswered(cursor: Cursor, sample_id: int) -> dict[str, int]:
    """In each stratum, the sentences that the queue has passed without a label."""
    cursor.execute(
        f"""SELECT stratum, count(*) FROM sampled_sentences
            WHERE sample_id = %(sample)s AND label_id IS NULL AND turn <= {_REACHED} GROUP BY 1""",
        {"sample": sample_id},
    )
    return dict(cursor.fetchall())
