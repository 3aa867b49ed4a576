-- Runs and files ---------------------------------------------------------------------------------

CREATE TABLE runs (
    run_id      bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    name        text NOT NULL,
    options     jsonb NOT NULL,
    model_name  text NOT NULL,
    state       text NOT NULL DEFAULT 'running' CHECK (state IN ('running', 'succeeded', 'failed')),
    error       text,
    started_at  timestamptz NOT NULL DEFAULT now(),
    planned_at  timestamptz,
    finished_at timestamptz
);
CREATE INDEX ON runs (name);
COMMENT ON TABLE runs IS 'One row for each run of the pipeline, from Airflow or the command line.';
COMMENT ON COLUMN runs.run_id IS 'Number of the run.';
COMMENT ON COLUMN runs.name IS 'Airflow''s run id, or "command line".';
COMMENT ON COLUMN runs.options IS 'The reading options that were given.';
COMMENT ON COLUMN runs.model_name IS 'The model asked for, by name or folder.';
COMMENT ON COLUMN runs.state IS 'running, succeeded or failed. A run that was killed stays running.';
COMMENT ON COLUMN runs.error IS 'Why the run failed.';
COMMENT ON COLUMN runs.started_at IS 'When the run began.';
COMMENT ON COLUMN runs.planned_at IS 'When it took stock of the backlog. It answers for articles queued before then.';
COMMENT ON COLUMN runs.finished_at IS 'When the run ended.';

CREATE TABLE run_files (
    run_id     bigint NOT NULL REFERENCES runs,
    position   integer NOT NULL,
    file       text NOT NULL,
    raw_path   bytea NOT NULL,
    options    jsonb NOT NULL,
    outcome    text NOT NULL DEFAULT 'waiting'
               CHECK (outcome IN ('waiting', 'read', 'unchanged', 'unreadable')),
    error      text,
    records    integer NOT NULL DEFAULT 0,
    added      integer NOT NULL DEFAULT 0,
    updated    integer NOT NULL DEFAULT 0,
    repeated   integer NOT NULL DEFAULT 0,
    rejected   integer NOT NULL DEFAULT 0,
    undated    integer NOT NULL DEFAULT 0,
    PRIMARY KEY (run_id, position),
    CONSTRAINT records_add_up CHECK (records = added + updated + repeated + rejected)
);
COMMENT ON TABLE run_files IS 'What each run did with each file that it found.';
COMMENT ON COLUMN run_files.run_id IS 'The run.';
COMMENT ON COLUMN run_files.position IS 'Place of the file in the run, from 0.';
COMMENT ON COLUMN run_files.file IS 'Path of the file.';
COMMENT ON COLUMN run_files.raw_path IS 'The path as bytes, which need not be valid text.';
COMMENT ON COLUMN run_files.options IS 'The run''s options, over those that the file was last read with.';
COMMENT ON COLUMN run_files.outcome IS 'waiting, read, unchanged (already in the ledger) or unreadable.';
COMMENT ON COLUMN run_files.error IS 'Why the file was unreadable.';
COMMENT ON COLUMN run_files.records IS 'Records read: added + updated + repeated + rejected.';
COMMENT ON COLUMN run_files.added IS 'Records that became new articles.';
COMMENT ON COLUMN run_files.updated IS 'Records that changed a stored article.';
COMMENT ON COLUMN run_files.repeated IS 'Records whose article was already stored with the same text.';
COMMENT ON COLUMN run_files.rejected IS 'Records set aside; see rejected_records.';
COMMENT ON COLUMN run_files.undated IS 'Added or updated articles with no publication day.';

CREATE TABLE files (
    file_id  bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    checksum text NOT NULL UNIQUE,
    file     text NOT NULL,
    options  jsonb NOT NULL,
    run_id   bigint NOT NULL REFERENCES runs
);
CREATE INDEX ON files (file);
COMMENT ON TABLE files IS 'The ledger: file contents that have been read, and are not read again.';
COMMENT ON COLUMN files.file_id IS 'Number of the entry.';
COMMENT ON COLUMN files.checksum IS 'SHA-256 of the file''s bytes.';
COMMENT ON COLUMN files.file IS 'Path at which the content was read.';
COMMENT ON COLUMN files.options IS 'The options that it was read with.';
COMMENT ON COLUMN files.run_id IS 'The run that read it.';

CREATE TABLE unreadable_files (
    file   text PRIMARY KEY,
    reason text NOT NULL
);
COMMENT ON TABLE unreadable_files IS 'Files of which nothing could be read. Every run tries them again.';
COMMENT ON COLUMN unreadable_files.file IS 'Path of the file.';
COMMENT ON COLUMN unreadable_files.reason IS 'What is wrong with it.';

-- Articles ---------------------------------------------------------------------------------------

CREATE TABLE articles (
    article_id           text COLLATE "C" PRIMARY KEY,
    source_article_id    text,
    url                  text,
    title                text,
    source               text,
    published_on         date,
    published_as_written text,
    language             text,
    text                 text NOT NULL,
    duplicate_of         text COLLATE "C" REFERENCES articles ON DELETE SET NULL,
    is_event_article     boolean,
    file                 text NOT NULL,
    record               integer NOT NULL,
    text_hash            text COLLATE "C" NOT NULL,
    version_rank         text COLLATE "C" NOT NULL
);
CREATE INDEX ON articles (published_on);
CREATE INDEX ON articles (source, published_on);
CREATE INDEX ON articles (duplicate_of) WHERE duplicate_of IS NOT NULL;
COMMENT ON TABLE articles IS 'One row for each article, with or without an event.';
COMMENT ON COLUMN articles.article_id IS 'Hash of the outlet and its own id, else of the canonical URL, else of the content. The same in every database.';
COMMENT ON COLUMN articles.source_article_id IS 'The id that the record came with.';
COMMENT ON COLUMN articles.url IS 'Address as given.';
COMMENT ON COLUMN articles.title IS 'Headline. It is not classified.';
COMMENT ON COLUMN articles.source IS 'The outlet as given, else the host of the URL.';
COMMENT ON COLUMN articles.published_on IS 'The publisher''s own day of publication. Null if missing or not a whole day.';
COMMENT ON COLUMN articles.published_as_written IS 'The date as the record gave it.';
COMMENT ON COLUMN articles.language IS 'Language code that the record declared. Null if it declared none.';
COMMENT ON COLUMN articles.text IS 'Cleaned body. Sentence offsets point into it.';
COMMENT ON COLUMN articles.duplicate_of IS 'The article that this one reprints. Reprints are not detected, so it is null.';
COMMENT ON COLUMN articles.is_event_article IS 'Whether it has an event sentence. Null while it is in the backlog.';
COMMENT ON COLUMN articles.file IS 'File that this version came from.';
COMMENT ON COLUMN articles.record IS 'Line in that file, or place in a JSON document, from 1.';
COMMENT ON COLUMN articles.text_hash IS 'Hash of the text.';
COMMENT ON COLUMN articles.version_rank IS 'Of two versions of an article the higher is kept: longer, then earlier, then fuller, then by hash.';

CREATE TABLE records (
    file_id      bigint NOT NULL REFERENCES files ON DELETE CASCADE,
    record       integer NOT NULL,
    article_id   text COLLATE "C",
    text_hash    text COLLATE "C",
    published_on date,
    reason       text,
    raw          text,
    CONSTRAINT article_or_reason CHECK ((article_id IS NULL) <> (reason IS NULL))
);
CREATE INDEX ON records (file_id);
CREATE INDEX ON records (article_id);
COMMENT ON TABLE records IS 'Every record of every file in the ledger, and what became of it.';
COMMENT ON COLUMN records.file_id IS 'The file.';
COMMENT ON COLUMN records.record IS 'Line in the file, or place in a JSON document, from 1.';
COMMENT ON COLUMN records.article_id IS 'The article that it is a version of.';
COMMENT ON COLUMN records.text_hash IS 'Hash of that version''s text.';
COMMENT ON COLUMN records.published_on IS 'That version''s day of publication.';
COMMENT ON COLUMN records.reason IS 'Why it is not an article.';
COMMENT ON COLUMN records.raw IS 'The rejected record, or the text of a version that was not kept.';

CREATE TABLE backlog (
    article_id text COLLATE "C" PRIMARY KEY REFERENCES articles ON DELETE CASCADE,
    stage      text NOT NULL CHECK (stage IN ('split', 'classify', 'load')),
    characters integer NOT NULL,
    queued_at  timestamptz NOT NULL DEFAULT clock_timestamp()
);
COMMENT ON TABLE backlog IS 'Articles not yet loaded. Counts are complete only while this is empty.';
COMMENT ON COLUMN backlog.article_id IS 'The article.';
COMMENT ON COLUMN backlog.stage IS 'What it waits for: split, classify or load.';
COMMENT ON COLUMN backlog.characters IS 'Length of its text, for sizing shards.';
COMMENT ON COLUMN backlog.queued_at IS 'When it was read.';

-- Sentences --------------------------------------------------------------------------------------

CREATE TABLE sentences (
    article_id   text COLLATE "C" NOT NULL REFERENCES articles ON DELETE CASCADE,
    position     integer NOT NULL,
    start_offset integer NOT NULL,
    end_offset   integer NOT NULL,
    text         text NOT NULL,
    PRIMARY KEY (article_id, position)
);
CREATE INDEX sentences_search_idx ON sentences USING gin (to_tsvector('english', text));
COMMENT ON TABLE sentences IS 'Every sentence of every article. Search with to_tsvector(''english'', text).';
COMMENT ON COLUMN sentences.article_id IS 'The article.';
COMMENT ON COLUMN sentences.position IS 'Place in the article, from 0.';
COMMENT ON COLUMN sentences.start_offset IS 'Characters of articles.text before the sentence.';
COMMENT ON COLUMN sentences.end_offset IS 'Characters of articles.text up to the sentence''s end.';
COMMENT ON COLUMN sentences.text IS 'Exactly articles.text[start_offset:end_offset].';

CREATE DOMAIN event_kind AS text
    CHECK (VALUE IN ('demonstration', 'industrial_action', 'group_clash', 'armed_militancy'));

CREATE TABLE predictions (
    article_id  text COLLATE "C" NOT NULL,
    position    integer NOT NULL,
    model       text NOT NULL,
    is_event    boolean NOT NULL,
    probability double precision NOT NULL CHECK (probability BETWEEN 0 AND 1),
    kind        event_kind,
    PRIMARY KEY (article_id, position, model),
    FOREIGN KEY (article_id, position) REFERENCES sentences ON DELETE CASCADE
);
COMMENT ON TABLE predictions IS 'The model''s answer for every sentence, event or not.';
COMMENT ON COLUMN predictions.article_id IS 'The article.';
COMMENT ON COLUMN predictions.position IS 'The sentence.';
COMMENT ON COLUMN predictions.model IS 'Model version: its name and the start of its checksum.';
COMMENT ON COLUMN predictions.is_event IS 'Whether the probability reaches the model''s threshold.';
COMMENT ON COLUMN predictions.probability IS 'The model''s probability that this is an event sentence.';
COMMENT ON COLUMN predictions.kind IS 'Kind of event. Null for other sentences.';

CREATE TABLE loaded_predictions (
    article_id text COLLATE "C" NOT NULL,
    position   integer NOT NULL,
    model      text NOT NULL,
    PRIMARY KEY (article_id, position),
    FOREIGN KEY (article_id, position, model) REFERENCES predictions ON DELETE CASCADE
);
COMMENT ON TABLE loaded_predictions IS 'The predictions that event_sentences shows.';
COMMENT ON COLUMN loaded_predictions.article_id IS 'The article.';
COMMENT ON COLUMN loaded_predictions.position IS 'The sentence.';
COMMENT ON COLUMN loaded_predictions.model IS 'The model version.';

-- Views for analysts -----------------------------------------------------------------------------

CREATE VIEW event_sentences AS
SELECT article_id, position, sentences.text, probability, kind::text, model,
       published_on, source, title, url
FROM loaded_predictions
JOIN predictions USING (article_id, position, model)
JOIN sentences USING (article_id, position)
JOIN articles USING (article_id);
COMMENT ON VIEW event_sentences IS 'Sentences that mention a protest event. Several may mention the same one.';
COMMENT ON COLUMN event_sentences.article_id IS 'The article.';
COMMENT ON COLUMN event_sentences.position IS 'Place in the article, from 0.';
COMMENT ON COLUMN event_sentences.text IS 'The sentence.';
COMMENT ON COLUMN event_sentences.probability IS 'The model''s probability that this is an event sentence.';
COMMENT ON COLUMN event_sentences.kind IS 'demonstration, industrial_action, group_clash or armed_militancy. Null if the model learnt no kinds.';
COMMENT ON COLUMN event_sentences.model IS 'Model version: its name and the start of its checksum.';
COMMENT ON COLUMN event_sentences.published_on IS 'Day of the article, which need not be that of the event. Null if unknown.';
COMMENT ON COLUMN event_sentences.source IS 'The outlet.';
COMMENT ON COLUMN event_sentences.title IS 'The article''s headline.';
COMMENT ON COLUMN event_sentences.url IS 'The article''s address.';

CREATE VIEW rejected_records AS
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
SELECT file, NULL, reason, NULL FROM unreadable_files;
COMMENT ON VIEW rejected_records IS 'Everything that was given and is not in articles.';
COMMENT ON COLUMN rejected_records.file IS 'Path of the file.';
COMMENT ON COLUMN rejected_records.record IS 'Line in the file, or place in a JSON document, from 1. Null for a whole file.';
COMMENT ON COLUMN rejected_records.reason IS 'Why it was set aside.';
COMMENT ON COLUMN rejected_records.raw IS 'The record or its text, up to a million characters.';
