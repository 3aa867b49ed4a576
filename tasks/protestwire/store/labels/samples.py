"""Stratified random samples of sentences, and how far each is labelled."""

from collections.abc import Mapping

from protestwire.store.database import Cursor, NamedRow, one_row, records
from protestwire.store.labels.review_labels import ORIGINS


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


def exists(cursor: Cursor) -> bool:
    cursor.execute("SELECT EXISTS (SELECT FROM samples)")
    return bool(one_row(cursor)[0])


def tally(cursor: Cursor, sample_id: int) -> dict[str, tuple[int, int]]:
    """Each stratum's labelled sentences, and the events among them.

    Only the sample's own labels, second opinions and settlements count, as the rest were chosen.
    A label from an earlier sample counts once the queue has come as far as its sentence.
    """
    cursor.execute(
        """WITH votes AS (
               SELECT DISTINCT ON (turn, labeller) turn, is_event, is_final, labelled_at,
                      max(labelled_at) FILTER (WHERE origin = %(random)s)
                          OVER (PARTITION BY turn) AS sampled_at
               FROM sampled_sentences JOIN labelled_articles USING (article_id)
               JOIN labelled_sentences USING (labelled_article_id, text)
               JOIN labels USING (labelled_sentence_id)
               WHERE sample_id = %(sample)s AND origin IN %(origins)s
               ORDER BY turn, labeller, is_final DESC, labelled_at DESC
           ), answers AS (
               SELECT DISTINCT ON (turn) turn, is_event, sampled_at
               FROM votes WHERE sampled_at IS NOT NULL
               ORDER BY turn, is_final DESC,
                        CASE WHEN NOT is_final THEN count(*) OVER (PARTITION BY turn, is_event) END
                            DESC, labelled_at DESC
           ), queue AS (
               SELECT stratum, turn, is_event,
                      max(turn) FILTER (WHERE sampled_at > drawn_at) OVER () AS reached,
                      min(turn) FILTER (WHERE is_event IS NULL) OVER () AS first_open
               FROM samples JOIN sampled_sentences USING (sample_id) LEFT JOIN answers USING (turn)
               WHERE sample_id = %(sample)s)
           SELECT stratum, count(*), count(*) FILTER (WHERE is_event) FROM queue
           WHERE is_event IS NOT NULL AND (turn <= reached OR coalesce(turn < first_open, true))
           GROUP BY 1""",
        {
            "sample": sample_id,
            "random": ORIGINS["random"],
            "origins": tuple(ORIGINS[way] for way in ("random", "second", "disputes")),
        },
    )
    return {stratum: (labelled, events) for stratum, labelled, events in cursor}
