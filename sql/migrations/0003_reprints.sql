COMMENT ON COLUMN articles.duplicate_of IS 'The original that this article reprints: the earliest of its group, undated last, then by article_id. Null for an original. Settled only while reprint_backlog is empty.';

-- These tables have no foreign keys: they must remember a deleted article until its group is
-- mended, and must never wait for a lock on one.

-- Rows are only ever added, so a merge never waits for a batch, and a batch that takes one row
-- cannot swallow a later change.
CREATE TABLE reprint_backlog (
    article_id text COLLATE "C" NOT NULL,
    stage      text NOT NULL DEFAULT 'compare' CHECK (stage IN ('compare', 'mark'))
);
CREATE INDEX ON reprint_backlog (stage, article_id);
COMMENT ON TABLE reprint_backlog IS 'Articles whose duplicate_of is not settled. One may be listed more than once.';
COMMENT ON COLUMN reprint_backlog.article_id IS 'An article that was added, changed, deleted or regrouped.';
COMMENT ON COLUMN reprint_backlog.stage IS 'What it waits for: compare (with other articles) or mark (writing duplicate_of).';

CREATE TABLE reprint_index (
    article_id text COLLATE "C" PRIMARY KEY,
    day        date NOT NULL,
    keys       bigint[] NOT NULL,
    original   text COLLATE "C"
);
CREATE INDEX ON reprint_index (original) WHERE original IS NOT NULL;
COMMENT ON TABLE reprint_index IS 'Each article as it was when it was compared.';
COMMENT ON COLUMN reprint_index.article_id IS 'The article.';
COMMENT ON COLUMN reprint_index.day IS 'Its day of publication, or infinity if it has none.';
COMMENT ON COLUMN reprint_index.keys IS 'Its keys in reprint_keys. Empty if it has no words to compare.';
COMMENT ON COLUMN reprint_index.original IS 'What duplicate_of is, or is about to be.';

CREATE TABLE reprint_keys (
    key        bigint NOT NULL,
    day        date NOT NULL,
    article_id text COLLATE "C" NOT NULL,
    PRIMARY KEY (key, day, article_id)
);
COMMENT ON TABLE reprint_keys IS 'An article is compared with those next to it under each of its keys.';
COMMENT ON COLUMN reprint_keys.key IS 'Hash of a run of words.';
COMMENT ON COLUMN reprint_keys.day IS 'The article''s day in reprint_index.';
COMMENT ON COLUMN reprint_keys.article_id IS 'The article.';

CREATE TABLE reprint_links (
    later   text COLLATE "C" NOT NULL,
    earlier text COLLATE "C" NOT NULL,
    PRIMARY KEY (later, earlier)
);
CREATE INDEX ON reprint_links (earlier);
COMMENT ON TABLE reprint_links IS 'Pairs that were compared and are one story. A group is what they connect.';
COMMENT ON COLUMN reprint_links.later IS 'The article that comes later by day and article_id.';
COMMENT ON COLUMN reprint_links.earlier IS 'The other article.';

CREATE FUNCTION queue_for_reprints() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    IF TG_OP = 'TRUNCATE' THEN
        INSERT INTO reprint_backlog (article_id) SELECT article_id FROM reprint_index;
    ELSE
        INSERT INTO reprint_backlog (article_id) VALUES (coalesce(NEW.article_id, OLD.article_id));
    END IF;
    RETURN NULL;
END
$$;

CREATE TRIGGER queue_added_or_deleted AFTER INSERT OR DELETE ON articles
FOR EACH ROW EXECUTE FUNCTION queue_for_reprints();

CREATE TRIGGER queue_changed AFTER UPDATE OF text, text_hash, published_on ON articles
FOR EACH ROW WHEN ((OLD.text, OLD.published_on) IS DISTINCT FROM (NEW.text, NEW.published_on))
EXECUTE FUNCTION queue_for_reprints();

CREATE TRIGGER queue_truncated AFTER TRUNCATE ON articles
FOR EACH STATEMENT EXECUTE FUNCTION queue_for_reprints();

INSERT INTO reprint_backlog (article_id) SELECT article_id FROM articles;
