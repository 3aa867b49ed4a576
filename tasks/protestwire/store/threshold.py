"""The score from which an article is an event article."""

from protestwire.store.database import Cursor, one_row

IS_EVENT_ARTICLE = """EXISTS (
    SELECT FROM loaded_predictions WHERE article_id = articles.article_id
    AND (checked_by IS NOT NULL
         OR coalesce(event_score >= (SELECT threshold FROM article_threshold), true)))"""


def current(cursor: Cursor) -> float:
    cursor.execute("SELECT threshold FROM article_threshold")
    return float(one_row(cursor)[0])


def change(cursor: Cursor, threshold: float) -> int:
    """Returns the number of articles whose verdict changed. Readers see all of that, or none."""
    # Waits for the shards that are being loaded under the old threshold.
    cursor.execute("LOCK TABLE articles IN EXCLUSIVE MODE")
    cursor.execute("UPDATE article_threshold SET threshold = %s, set_at = now()", [threshold])
    cursor.execute(
        f"""UPDATE articles SET is_event_article = NOT is_event_article
            WHERE event_score IS NOT NULL AND is_event_article <> ({IS_EVENT_ARTICLE})"""
    )
    return cursor.rowcount


def judge_again(cursor: Cursor, article_ids: list[str]) -> None:
    """After their labels have changed."""
    cursor.execute(
        f"""UPDATE articles SET is_event_article = {IS_EVENT_ARTICLE}
            WHERE article_id = ANY(%s) AND classified_by IS NOT NULL""",
        [article_ids],
    )


def counts_at(cursor: Cursor, thresholds: list[float]) -> list[tuple[float, int, int]]:
    """The event articles and their event sentences that each threshold would give."""
    cursor.execute(
        """WITH scored AS (SELECT event_score, count(*) AS sentences, count(checked_by) AS checked
                           FROM articles JOIN loaded_predictions USING (article_id)
                           GROUP BY article_id)
           SELECT threshold, count(sentences),
                  coalesce(sum(CASE WHEN event_score < threshold THEN checked ELSE sentences END),
                           0)::bigint
           FROM unnest(%s::float8[]) AS threshold
           LEFT JOIN scored ON checked > 0 OR coalesce(event_score >= threshold, true)
           GROUP BY 1 ORDER BY 1""",
        [thresholds],
    )
    return list(cursor)


def unscored(cursor: Cursor) -> int:
    cursor.execute("SELECT count(classified_by) FROM articles WHERE event_score IS NULL")
    return int(one_row(cursor)[0])
