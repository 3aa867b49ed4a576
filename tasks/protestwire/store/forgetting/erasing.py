"""Deleting what `choosing` chose. Sentences, predictions and the backlog go with their article."""

from collections.abc import Sequence

from protestwire.store.database import Cursor
from protestwire.store.events import event_reports
from protestwire.store.forgetting.barring import READ_AGAIN
from protestwire.store.forgetting.choosing import is_at_or_below
from protestwire.store.runs import backlog


def lock(cursor: Cursor) -> None:
    """Articles, and then events."""
    cursor.execute(
        """SELECT article_id FROM chosen UNION SELECT article_id FROM printings
           UNION SELECT article_id FROM pinned_reports WHERE check_id IN
               (SELECT check_id FROM pinned_reports JOIN going USING (article_id))"""
    )
    backlog.lock(cursor, [article_id for (article_id,) in cursor])
    event_reports.lock(cursor)


def erase(cursor: Cursor, whole_paths: Sequence[str]) -> None:
    """Nothing stays of the files at `whole_paths`, not even why they could not be read."""
    for statements in (_LABELS, _LEDGER, _ARTICLES):
        cursor.execute(statements, {"paths": list(whole_paths)})


def to_code_again(cursor: Cursor) -> list[str]:
    """A reverted article is not among them: it must first be split and classified."""
    cursor.execute(
        """SELECT article_id FROM going UNION SELECT article_id FROM printings
           UNION SELECT article_id FROM trimmed
           UNION SELECT article_id FROM pinned_reports WHERE check_id IN (TABLE touched_checks)
           EXCEPT SELECT article_id FROM backlog WHERE stage = 'split' ORDER BY 1"""
    )
    return [article_id for (article_id,) in cursor]


def refresh_statistics(cursor: Cursor) -> None:
    """The planner's statistics hold whole values. ANALYZE leaves those of an emptied table."""
    if cursor.connection.server_version >= 180_000:
        cursor.execute(
            """SELECT pg_clear_attribute_stats(schemaname, tablename, attname, inherited)
               FROM pg_stats WHERE schemaname = current_schema() AND tablename = ANY(%s)""",
            [[*_WITH_WORDS, "sentences_search_idx"]],
        )
    cursor.execute(f"ANALYZE forgotten_records, {', '.join(_WITH_WORDS)}")


_WITH_WORDS = (
    *("articles", "sentences", "records", "files", "run_files", "unreadable_files"),
    *("labelled_articles", "labelled_sentences", "sampled_sentences", "coded_texts"),
    *("pinned_reports", "event_checks", "event_corrections", "event_reports"),
    *("article_check_events", "source_links"),
    *("all_events", "events", "planned_events", "background_events"),
)

_LABELS = """
DELETE FROM labelled_sentences WHERE labelled_sentence_id IN (TABLE lost_sentences);
DELETE FROM labelled_articles AS article WHERE NOT EXISTS
    (SELECT FROM labelled_sentences WHERE labelled_article_id = article.labelled_article_id);

-- A sentence that a reprint has word for word keeps its labels there.
WITH moved AS (
    UPDATE labelled_articles AS labelled SET (name, url, article_id) = (heir, articles.url, heir)
    FROM going JOIN articles ON articles.article_id = heir
    WHERE labelled.article_id = going.article_id RETURNING labelled_article_id, source)
UPDATE labelled_sentences AS sentence SET source = moved.source
FROM moved WHERE moved.labelled_article_id = sentence.labelled_article_id;

DELETE FROM sampled_sentences WHERE (sample_id, turn) IN (TABLE lost_samples);
DELETE FROM samples WHERE NOT EXISTS
    (SELECT FROM sampled_sentences WHERE sample_id = samples.sample_id);
"""

# The ledger keeps its entries, so that an unchanged file is not read again. Warnings and errors
# may quote a file.
_LEDGER = f"""
UPDATE files SET warning = NULL WHERE file_id IN (SELECT file_id FROM lost_records);
UPDATE files SET (warning, periods, left_out) = (NULL, NULL, 0)
WHERE file_id IN (TABLE whole_files);
UPDATE run_files SET error = 'the file has been forgotten'
WHERE error IS NOT NULL AND {is_at_or_below("file")};
DELETE FROM unreadable_files WHERE {is_at_or_below("file")};
DELETE FROM shared_blocks;

DELETE FROM records WHERE ctid IN (SELECT address FROM lost_records);
UPDATE records SET raw = NULL FROM trimmed
WHERE is_reverted AND records.article_id = trimmed.article_id
  AND records.text_hash = trimmed.text_hash;
-- Its record kept only the text. The rest returns when the file is next read.
UPDATE files SET {READ_AGAIN}
WHERE file_id IN (SELECT file_id FROM trimmed WHERE is_reverted);
"""

_ARTICLES = """
DELETE FROM drift_counts AS drift
WHERE (week, coalesce(source, '')) IN (
    SELECT date_trunc('week', published_on::timestamp)::date, coalesce(source, '')
    FROM articles LEFT JOIN going USING (article_id)
    GROUP BY 1, 2 HAVING bool_and(going.article_id IS NOT NULL));

DELETE FROM articles WHERE article_id IN (SELECT article_id FROM going);
UPDATE event_backlog SET error = NULL WHERE article_id IN (SELECT article_id FROM chosen);

DELETE FROM sentences WHERE article_id IN (SELECT article_id FROM trimmed WHERE is_reverted);
UPDATE articles
SET text = kept_text, text_hash = trimmed.text_hash, title = NULL, version_rank = '',
    published_on = coalesce(trimmed.published_on, articles.published_on),
    is_event_article = NULL, event_score = NULL, classified_by = NULL
FROM trimmed WHERE is_reverted AND trimmed.article_id = articles.article_id;
DELETE FROM backlog WHERE article_id IN (SELECT article_id FROM trimmed WHERE is_reverted);
INSERT INTO backlog (article_id, stage, characters)
SELECT article_id, 'split', length(kept_text) FROM trimmed WHERE is_reverted;

UPDATE articles SET (file, record) = (holder.file, holder.record)
FROM (SELECT DISTINCT ON (article_id, text_hash) article_id, text_hash, file, record
      FROM records JOIN chosen USING (article_id) JOIN files USING (file_id)
      ORDER BY article_id, text_hash, file_id, record) AS holder
WHERE (articles.article_id, articles.text_hash) = (holder.article_id, holder.text_hash);
"""
