-- What is kept of a forgotten article is enough to know it again, and nothing that can be read.

CREATE TABLE forgettings (
    forgetting_id bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    selection     text NOT NULL,
    articles      integer NOT NULL,
    forgotten_by  text NOT NULL,
    forgotten_at  timestamptz NOT NULL DEFAULT clock_timestamp()
);
COMMENT ON TABLE forgettings IS 'Each use of `protestwire forget`. While its row stands, no run loads those records again.';
COMMENT ON COLUMN forgettings.forgetting_id IS 'What `protestwire forget --readmit` takes.';
COMMENT ON COLUMN forgettings.selection IS 'What was chosen, in words.';
COMMENT ON COLUMN forgettings.articles IS 'Articles that were deleted.';
COMMENT ON COLUMN forgettings.forgotten_by IS 'The account that asked for it.';
COMMENT ON COLUMN forgettings.forgotten_at IS 'When.';

CREATE TABLE forgotten_files (
    checksum      text NOT NULL,
    forgetting_id bigint NOT NULL REFERENCES forgettings ON DELETE CASCADE,
    is_whole      boolean NOT NULL DEFAULT false,
    PRIMARY KEY (checksum, forgetting_id)
);
COMMENT ON TABLE forgotten_files IS 'File contents that hold forgotten records. They are read again when those are readmitted.';
COMMENT ON COLUMN forgotten_files.checksum IS 'SHA-256 of the file''s bytes.';
COMMENT ON COLUMN forgotten_files.forgetting_id IS 'The forgetting.';
COMMENT ON COLUMN forgotten_files.is_whole IS 'Whether all its records are forgotten, however they are read.';

CREATE TABLE forgotten_records (
    forgetting_id bigint NOT NULL REFERENCES forgettings ON DELETE CASCADE,
    checksum      text,
    record        integer,
    article_id    text COLLATE "C",
    outlet        text,
    wording       text COLLATE "C",
    opening       text COLLATE "C",
    marks         text[] NOT NULL
);
CREATE INDEX ON forgotten_records (checksum, record);
CREATE INDEX ON forgotten_records (article_id);
CREATE INDEX ON forgotten_records (wording);
CREATE INDEX ON forgotten_records (opening);
CREATE INDEX ON forgotten_records USING gin (marks);
COMMENT ON TABLE forgotten_records IS 'Hashes by which a forgotten record is known when it comes again.';
COMMENT ON COLUMN forgotten_records.forgetting_id IS 'The forgetting.';
COMMENT ON COLUMN forgotten_records.checksum IS 'SHA-256 of the file that held it.';
COMMENT ON COLUMN forgotten_records.record IS 'Its line or place in that file.';
COMMENT ON COLUMN forgotten_records.article_id IS 'Its article. Null for a rejected record, and if other files still hold the article.';
COMMENT ON COLUMN forgotten_records.outlet IS 'outlet_key of its source. Null for a rejected record.';
COMMENT ON COLUMN forgotten_records.wording IS 'wording_key of its text, unless another file still holds that.';
COMMENT ON COLUMN forgotten_records.opening IS 'opening_key of its article.';
COMMENT ON COLUMN forgotten_records.marks IS 'story_marks of its article.';

ALTER TABLE run_files
    ADD forgotten integer NOT NULL DEFAULT 0,
    DROP CONSTRAINT records_add_up,
    ADD CONSTRAINT records_add_up
        CHECK (records = added + updated + repeated + rejected + outside + forgotten);
COMMENT ON COLUMN run_files.records IS 'Records read: added + updated + repeated + rejected + outside + forgotten.';
COMMENT ON COLUMN run_files.forgotten IS 'Records left out because they were forgotten; see forgettings.';
COMMENT ON TABLE records IS 'Every record of every file in the ledger, unless it is forgotten, and what became of it.';
COMMENT ON COLUMN event_checks.replaced_by IS 'The later correction that replaced it, or its own if that was undone or its articles were forgotten. Null while it stands.';

-- Their results are stored, so these never change.

CREATE FUNCTION outlet_key(source text) RETURNS text LANGUAGE sql IMMUTABLE
RETURN regexp_replace(lower(coalesce(source, '')), '^www\.', '');

-- By ASCII letters and digits where a text is mostly those: encodings, quotes and spacing vary.
CREATE FUNCTION wording_key(written text) RETURNS text LANGUAGE sql IMMUTABLE STRICT
RETURN (SELECT encode(sha256(convert_to(
                   CASE WHEN 2 * length(bare) > length(written) THEN lower(bare) ELSE written END,
                   'UTF8')), 'base64')
        FROM regexp_replace(written COLLATE "C", '[^A-Za-z0-9]+', '', 'g') AS bare
        WHERE written <> '');

-- An edit of a story keeps one of these. An unrelated story under the same row number has none.
CREATE FUNCTION story_marks(url text, title text, body text) RETURNS text[] LANGUAGE sql IMMUTABLE
RETURN array_remove(ARRAY[wording_key(url), wording_key(title), wording_key(left(body, 80))], NULL);

-- Without an id, an article is still known when its text is cut, edited or cleaned in another way.
CREATE FUNCTION opening_key(day date, title text, body text) RETURNS text LANGUAGE sql IMMUTABLE
RETURN (SELECT wording_key(concat(day - date '2000-01-01', wording_key(title), left(bare, letters)))
        FROM regexp_replace(left(body, 300) COLLATE "C", '[^A-Za-z0-9]+', '', 'g') AS bare,
             (SELECT CASE WHEN title IS NULL THEN 100 ELSE 40 END) AS wanted (letters)
        WHERE day IS NOT NULL AND length(bare) >= letters);
