"""A sample's frame: the articles that it is drawn from, and their events as they stood then."""

from collections.abc import Sequence

from protestwire.estimation.design import POSSIBLE, SURE
from protestwire.schema.fields import COLUMNS
from protestwire.store.database import Cursor, one_row
from protestwire.store.events.event_reports import IS_LIVE

# A frame outlives the articles that are forgotten, so it keeps none of their words.
WORDS = ("size_text", "place_as_written", "organisations", "participants", "targets", "claims")
FRAMED_COLUMNS = [column.name for column in COLUMNS if column.name not in WORDS]

MOST_COUNTED_QUICKLY = 20_000

# A reprint's events, the missed ones too, are its original's.
_UNCOVERED = f"""
    SELECT article_id, event_score FROM articles
    WHERE (duplicate_of IS NULL OR EXISTS (SELECT FROM event_reports
                                           WHERE article_id = articles.article_id AND {IS_LIVE}))
      AND NOT EXISTS (SELECT FROM framed_articles WHERE article_id = articles.article_id
                      AND sample_id = ANY(%(earlier)s::bigint[]))"""

# One statement, so that all four tables are of one moment.
_FREEZE = f"""
WITH reports AS (
    SELECT event_id, article_id, positions, confidence
    FROM (SELECT event_id, article_id, positions FROM event_reports WHERE NOT is_withdrawn) AS told
    JOIN events USING (event_id)
    WHERE NOT EXISTS (SELECT FROM event_reports JOIN framed_articles USING (article_id)
                      WHERE event_id = told.event_id AND NOT is_withdrawn
                        AND sample_id = ANY(%(earlier)s::bigint[]))
), frame AS (
    INSERT INTO framed_articles (article_id, sample_id, stratum)
    SELECT article_id, %(sample)s,
           CASE WHEN lowest >= {SURE} THEN 'sure' WHEN lowest < {SURE} THEN 'doubtful'
                WHEN was_coded THEN 'uncounted' WHEN event_score IS NULL THEN 'unread'
                WHEN event_score >= {POSSIBLE} THEN 'possible' ELSE 'unlikely' END
    FROM ({_UNCOVERED}) AS uncovered
    LEFT JOIN (SELECT article_id, min(confidence) AS lowest FROM reports GROUP BY 1) AS counted
        USING (article_id)
    LEFT JOIN (SELECT article_id, true AS was_coded FROM loaded_predictions
               UNION SELECT article_id, true FROM event_reports WHERE NOT is_withdrawn) AS coded
        USING (article_id)
    RETURNING article_id, stratum
), links AS (
    SELECT event_id, article_id, positions, stratum IS NOT NULL AS has_share,
           bool_or(stratum IS NOT NULL) OVER (PARTITION BY event_id) AS is_framed
    FROM reports LEFT JOIN frame USING (article_id)
), kept_links AS (
    INSERT INTO framed_reports (sample_id, event_id, article_id, positions, has_share)
    SELECT %(sample)s, event_id, article_id, positions, has_share FROM links WHERE is_framed
), kept_events AS (
    INSERT INTO framed_events (sample_id, event_id, {", ".join(FRAMED_COLUMNS)})
    SELECT %(sample)s, event_id, {", ".join(FRAMED_COLUMNS)} FROM events
    WHERE event_id IN (SELECT event_id FROM links WHERE is_framed)
), strata AS (
    INSERT INTO sample_strata (sample_id, stratum, size)
    SELECT %(sample)s, stratum, count(*) FROM frame GROUP BY stratum RETURNING size)
UPDATE article_samples SET articles = (SELECT coalesce(sum(size), 0) FROM strata)
WHERE sample_id = %(sample)s;
ANALYZE framed_articles, framed_events, framed_reports"""


def freeze(cursor: Cursor, sample_id: int, earlier: Sequence[int]) -> None:
    """Of the articles that those earlier samples do not cover."""
    cursor.execute(_FREEZE, {"sample": sample_id, "earlier": list(earlier)})


def uncovered(cursor: Cursor, sample_ids: Sequence[int]) -> int:
    """The articles that none of them was drawn from."""
    cursor.execute(f"SELECT count(*) FROM ({_UNCOVERED}) AS _", {"earlier": list(sample_ids)})
    return int(one_row(cursor)[0])


def is_quickly_counted(cursor: Cursor) -> bool:
    """`uncovered` reads every article."""
    cursor.execute("SELECT NOT EXISTS (SELECT FROM articles OFFSET %s)", [MOST_COUNTED_QUICKLY])
    return bool(one_row(cursor)[0])


def waiting(cursor: Cursor) -> int:
    """The articles that a run has yet to finish, without those on which it fails."""
    cursor.execute(
        """SELECT count(*) FROM (
               SELECT article_id FROM backlog WHERE error IS NULL
               UNION SELECT article_id FROM reprint_backlog
               UNION SELECT article_id FROM event_backlog WHERE error IS NULL) AS waiting"""
    )
    return int(one_row(cursor)[0])
