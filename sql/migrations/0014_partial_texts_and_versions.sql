ALTER TABLE articles ADD is_partial boolean NOT NULL DEFAULT false;
COMMENT ON COLUMN articles.is_partial IS 'Whether the text is known to be only a part: a summary, a snippet, a teaser, or cut at a limit.';

CREATE OR REPLACE VIEW coverage AS
WITH days AS (
    SELECT source, published_on, count(*) AS articles, count(duplicate_of) AS reprints,
           count(*) - count(is_event_article) AS unclassified,
           count(*) FILTER (WHERE is_event_article) AS event_articles,
           count(*) FILTER (WHERE is_partial) AS partial_articles,
           lead(published_on) OVER (PARTITION BY source ORDER BY published_on) - published_on AS step
    FROM articles
    GROUP BY source, published_on
)
-- Each day with articles is followed by the empty days up to the next.
SELECT source, published_on + later AS published_on,
       articles * (later = 0)::int AS articles, reprints * (later = 0)::int AS reprints,
       unclassified * (later = 0)::int AS unclassified,
       event_articles * (later = 0)::int AS event_articles,
       partial_articles * (later = 0)::int AS partial_articles
FROM days, LATERAL (SELECT generate_series(0, coalesce(step, 1) - 1) AS later) AS filling;
COMMENT ON COLUMN coverage.partial_articles IS 'Those of which only a part is stored, so that events may be missed.';

-- Identity and versions --------------------------------------------------------------------------

CREATE INDEX ON articles (text_hash);
COMMENT ON COLUMN articles.article_id IS 'Hash of the outlet and its own id, else of the canonical URL, else of the content. Also of the content where an unrelated article had that id or URL first.';
COMMENT ON COLUMN articles.version_rank IS 'Decides between versions of the same time: longer, then earlier, then fuller, then by hash.';

ALTER TABLE records ADD version_time text COLLATE "C";
COMMENT ON COLUMN records.version_time IS 'When that version was changed, crawled or published, and its number.';

ALTER TABLE files ADD has_earlier_readers boolean NOT NULL DEFAULT true;
ALTER TABLE files ALTER has_earlier_readers SET DEFAULT false;
COMMENT ON COLUMN files.has_earlier_readers IS 'Whether it was read before 0.5, when the same records could get other ids.';

CREATE TABLE article_keys (
    key        text COLLATE "C",
    article_id text COLLATE "C" REFERENCES articles ON DELETE CASCADE,
    PRIMARY KEY (key, article_id)
);
CREATE INDEX ON article_keys (article_id);
COMMENT ON TABLE article_keys IS 'How a record finds an article that is not stored under the id which its fields give.';
COMMENT ON COLUMN article_keys.key IS 'That id, alone or with the hash of a field or a sentence. After "~", only such a hash, for an article stored before 0.5.';
COMMENT ON COLUMN article_keys.article_id IS 'The article.';

CREATE TABLE unkeyed_articles (
    article_id text COLLATE "C" PRIMARY KEY REFERENCES articles ON DELETE CASCADE
);
COMMENT ON TABLE unkeyed_articles IS 'Articles stored before 0.5. The first run that reads a file enters them in article_keys.';
COMMENT ON COLUMN unkeyed_articles.article_id IS 'The article.';
INSERT INTO unkeyed_articles SELECT article_id FROM articles;

-- Runs -------------------------------------------------------------------------------------------

ALTER TABLE run_files
    ADD taken_from bigint REFERENCES runs,
    DROP CONSTRAINT run_files_outcome_check,
    ADD CHECK (outcome IN ('waiting', 'read', 'unchanged', 'unreadable', 'unpacked', 'growing', 'passed on'));
CREATE INDEX ON run_files (run_id) WHERE outcome IN ('waiting', 'growing');
COMMENT ON COLUMN run_files.taken_from IS 'The stopped backfill that left it unread. Its days apply.';
COMMENT ON COLUMN run_files.outcome IS 'waiting, read, unchanged (already in the ledger), unreadable, unpacked (an archive), growing (still being written) or passed on (to a later run).';
COMMENT ON COLUMN run_files.outside IS 'Records left out because they are dated outside the backfill''s days.';
COMMENT ON COLUMN event_backlog.is_backfill IS 'Whether a backfill loaded it. The nightly run leaves those alone while a backfill is at work.';
