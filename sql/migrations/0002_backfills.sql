-- Runs and files ---------------------------------------------------------------------------------

ALTER TABLE runs
    ADD kind             text NOT NULL DEFAULT 'run'
                         CHECK (kind IN ('run', 'inbox', 'backfill', 'retry')),
    ADD paths            text[],
    ADD first_day        date,
    ADD last_day         date,
    ADD reclassifies     text CHECK (reclassifies IN ('its files', 'all')),
    ADD model            text,
    ADD planned_articles integer;
COMMENT ON COLUMN runs.name IS 'Airflow''s run id, after "backfill_archive/" for that DAG, or "command line".';
COMMENT ON COLUMN runs.kind IS 'run (given paths), inbox, backfill or retry.';
COMMENT ON COLUMN runs.paths IS 'The files, folders and URLs that it was given.';
COMMENT ON COLUMN runs.first_day IS 'A backfill leaves out articles published before this day.';
COMMENT ON COLUMN runs.last_day IS 'A backfill leaves out articles published after this day.';
COMMENT ON COLUMN runs.reclassifies IS 'The stored articles that it switches to its model: those of its files, all, or null for none.';
COMMENT ON COLUMN runs.model IS 'Version of that model.';
COMMENT ON COLUMN runs.planned_articles IS 'Articles that it found waiting.';

ALTER TABLE run_files
    ADD member   integer NOT NULL DEFAULT 0,
    ADD size     bigint NOT NULL DEFAULT 0,
    ADD stamp    text,
    ADD is_named boolean NOT NULL DEFAULT false,
    ADD attempts integer NOT NULL DEFAULT 0,
    ADD outside  integer NOT NULL DEFAULT 0,
    DROP CONSTRAINT run_files_pkey,
    ADD PRIMARY KEY (run_id, position, member),
    DROP CONSTRAINT run_files_outcome_check,
    ADD CHECK (outcome IN ('waiting', 'read', 'unchanged', 'unreadable', 'unpacked')),
    DROP CONSTRAINT records_add_up,
    ADD CONSTRAINT records_add_up CHECK (records = added + updated + repeated + rejected + outside);
CREATE INDEX ON run_files (file) WHERE outcome = 'unreadable';
COMMENT ON COLUMN run_files.member IS '0 for the file itself. The files inside an archive count from 1.';
COMMENT ON COLUMN run_files.file IS 'Path or URL of the file. Inside an archive: the archive''s, then the member''s.';
COMMENT ON COLUMN run_files.size IS 'Bytes when it was found.';
COMMENT ON COLUMN run_files.stamp IS 'Its stamp when it was found; see seen_files.';
COMMENT ON COLUMN run_files.is_named IS 'Whether it was given by name, and not found in a folder.';
COMMENT ON COLUMN run_files.attempts IS 'How often Airflow began to read it.';
COMMENT ON COLUMN run_files.outcome IS 'waiting, read, unchanged (already in the ledger), unreadable, or unpacked (an archive).';
COMMENT ON COLUMN run_files.records IS 'Records read: added + updated + repeated + rejected + outside.';
COMMENT ON COLUMN run_files.outside IS 'Records left out because they are not dated within the backfill''s days.';

ALTER TABLE files
    ADD size     bigint,
    ADD periods  jsonb,
    ADD left_out integer NOT NULL DEFAULT 0,
    ADD warning  text;
COMMENT ON COLUMN files.checksum IS 'SHA-256 of the file''s bytes, after a remark if they were not the whole file.';
COMMENT ON COLUMN files.size IS 'Number of those bytes. Null if not noted.';
COMMENT ON COLUMN files.periods IS 'First and last days of the periods that were asked for. Null for all.';
COMMENT ON COLUMN files.left_out IS 'Records that are not dated within those periods, and so not stored.';
COMMENT ON COLUMN files.warning IS 'What is doubtful about the file, such as a count that differs from its cover''s.';

CREATE TABLE seen_files (
    file      text PRIMARY KEY,
    stamp     text,
    checksums text[] NOT NULL
);
COMMENT ON TABLE seen_files IS 'What each path last held, so that an untouched file is not even opened.';
COMMENT ON COLUMN seen_files.file IS 'Path or URL of a file or an archive.';
COMMENT ON COLUMN seen_files.stamp IS 'Size and times, or ETag. Null if it must be opened again.';
COMMENT ON COLUMN seen_files.checksums IS 'Its entry in the ledger, or one for each member.';

COMMENT ON TABLE unreadable_files IS 'Files that could not be read to the end. Every run tries them again.';
COMMENT ON COLUMN records.record IS 'Line or row in the file, or place among its articles, from 1.';

-- Articles and the backlog -----------------------------------------------------------------------

-- Not named "model": that would make existing joins with event_sentences ambiguous.
ALTER TABLE articles ADD classified_by text;
COMMENT ON COLUMN articles.classified_by IS 'The model version whose predictions count. Null if it is not classified.';
COMMENT ON COLUMN articles.language IS 'ISO 639 code, from the text or else as declared. Null if unknown.';
COMMENT ON COLUMN articles.is_event_article IS 'Whether it has an event sentence. Null if it is not classified: it waits, or the model does not know its language.';
COMMENT ON COLUMN articles.record IS 'Line or row in that file, or place among its articles, from 1.';

ALTER TABLE backlog
    ADD backfill_model text,
    ADD classified_by  text,
    ADD attempts       integer NOT NULL DEFAULT 0,
    ADD error          text;
CREATE INDEX ON backlog (article_id) WHERE backfill_model IS NULL;
COMMENT ON TABLE backlog IS 'Articles not yet loaded, or being reclassified. Counts are complete only while this is empty.';
COMMENT ON COLUMN backlog.backfill_model IS 'The model version of the backfill that it waits for. Null if it is the nightly run''s.';
COMMENT ON COLUMN backlog.classified_by IS 'The version whose predictions are to be loaded.';
COMMENT ON COLUMN backlog.attempts IS 'How often this stage began on it and never came back.';
COMMENT ON COLUMN backlog.error IS 'Why the stage fails on this article.';

UPDATE articles
SET classified_by = (SELECT min(model) FROM predictions WHERE article_id = articles.article_id)
WHERE is_event_article IS NOT NULL;
UPDATE backlog
SET classified_by = (SELECT min(model) FROM predictions WHERE article_id = backlog.article_id)
WHERE stage = 'load';

COMMENT ON TABLE predictions IS 'The answer of each model that has judged a sentence, event or not. articles.classified_by says which counts.';

-- Views for analysts -----------------------------------------------------------------------------

CREATE OR REPLACE VIEW event_sentences AS
SELECT article_id, position, sentences.text, probability, kind::text, model,
       published_on, source, title, url, duplicate_of IS NOT NULL AS is_reprint
FROM loaded_predictions
JOIN predictions USING (article_id, position, model)
-- These always match. As outer joins, they are skipped by queries that use none of their columns.
LEFT JOIN sentences USING (article_id, position)
LEFT JOIN articles USING (article_id);
COMMENT ON COLUMN event_sentences.is_reprint IS 'Whether the article reprints another; see articles.duplicate_of.';

CREATE OR REPLACE VIEW rejected_records AS
SELECT file, record, reason, raw
FROM records JOIN files USING (file_id)
WHERE reason IS NOT NULL
UNION ALL
SELECT files.file, records.record,
       format('the same article has other text in %s, record %s, which was kept',
              articles.file, articles.record),
       raw
FROM records JOIN files USING (file_id) JOIN articles USING (article_id)
WHERE raw IS NOT NULL AND records.text_hash <> articles.text_hash
UNION ALL
SELECT file, NULL, reason, NULL FROM unreadable_files
UNION ALL
SELECT file, record, format('the article is stored, but %s failed on it: %s', stage, error), text
FROM backlog JOIN articles USING (article_id)
WHERE error IS NOT NULL;
COMMENT ON VIEW rejected_records IS 'Everything that was given and is not in articles, and articles on which a stage fails.';
COMMENT ON COLUMN rejected_records.record IS 'Line or row in the file, or place among its articles, from 1. Null for a whole file.';

CREATE VIEW coverage AS
WITH days AS (
    SELECT source, published_on, count(*) AS articles, count(duplicate_of) AS reprints,
           count(*) - count(is_event_article) AS unclassified,
           count(*) FILTER (WHERE is_event_article) AS event_articles,
           lead(published_on) OVER (PARTITION BY source ORDER BY published_on) - published_on AS step
    FROM articles
    GROUP BY source, published_on
)
-- Each day with articles is followed by the empty days up to the next.
SELECT source, published_on + later AS published_on,
       articles * (later = 0)::int AS articles, reprints * (later = 0)::int AS reprints,
       unclassified * (later = 0)::int AS unclassified,
       event_articles * (later = 0)::int AS event_articles
FROM days, LATERAL (SELECT generate_series(0, coalesce(step, 1) - 1) AS later) AS filling;
COMMENT ON VIEW coverage IS 'Articles for each source and each day from its first to its last, with zeros.';
COMMENT ON COLUMN coverage.source IS 'The outlet.';
COMMENT ON COLUMN coverage.published_on IS 'The day. Null in the row for the source''s undated articles.';
COMMENT ON COLUMN coverage.articles IS 'All articles. Where this is 0, nothing is known about events.';
COMMENT ON COLUMN coverage.reprints IS 'Those that reprint another article.';
COMMENT ON COLUMN coverage.unclassified IS 'Those that wait, or are in a language that the model does not know.';
COMMENT ON COLUMN coverage.event_articles IS 'Those with an event sentence.';

CREATE VIEW coverage_gaps AS
WITH steps AS (
    SELECT source, published_on,
           lead(published_on) OVER (PARTITION BY source ORDER BY published_on) - published_on AS step
    FROM articles WHERE published_on IS NOT NULL
    GROUP BY source, published_on
), rhythms AS (
    SELECT source, percentile_disc(0.5) WITHIN GROUP (ORDER BY step) AS usual_step
    FROM steps GROUP BY source
)
SELECT steps.source, published_on + 1 AS first_day, published_on + step - 1 AS last_day,
       step - 1 AS days, usual_step
FROM steps JOIN rhythms ON coalesce(steps.source, '') = coalesce(rhythms.source, '')
WHERE step >= least(4 * usual_step, 100);
COMMENT ON VIEW coverage_gaps IS 'Stretches without articles, where a source''s next day comes at least four times later than usual, or after 100 days.';
COMMENT ON COLUMN coverage_gaps.source IS 'The outlet.';
COMMENT ON COLUMN coverage_gaps.first_day IS 'First day without an article.';
COMMENT ON COLUMN coverage_gaps.last_day IS 'Last day without an article.';
COMMENT ON COLUMN coverage_gaps.days IS 'Length of the gap.';
COMMENT ON COLUMN coverage_gaps.usual_step IS 'Median days from one of the source''s days to its next: 1 for a daily, 7 for a weekly.';
