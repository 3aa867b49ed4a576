-- Checking a sample corrects events, so an estimate needs them as they were before it was drawn.

ALTER TABLE article_samples
    ADD seed         bigint NOT NULL DEFAULT 0,
    ADD first_sample bigint REFERENCES article_samples,
    ADD articles     integer NOT NULL DEFAULT 0;
COMMENT ON COLUMN article_samples.seed IS 'Within a stratum, articles are drawn in the order of the MD5 of seed, sample_id and article_id.';
COMMENT ON COLUMN article_samples.first_sample IS 'The sample that this one carries on: it is drawn from the articles that no earlier one of that series covers. Null for the first.';
COMMENT ON COLUMN article_samples.articles IS 'How many articles it was drawn from.';

CREATE TABLE sample_strata (
    sample_id bigint NOT NULL REFERENCES article_samples ON DELETE CASCADE,
    stratum   text NOT NULL,
    size      integer NOT NULL,
    PRIMARY KEY (sample_id, stratum)
);
COMMENT ON TABLE sample_strata IS 'The groups of articles that each sample is drawn from.';
COMMENT ON COLUMN sample_strata.sample_id IS 'The sample.';
COMMENT ON COLUMN sample_strata.stratum IS 'sure, doubtful, uncounted, possible, unlikely or unread.';
COMMENT ON COLUMN sample_strata.size IS 'Its articles, without those that have been removed since.';

-- These three have no foreign keys, which would lock a million articles one by one.
CREATE TABLE framed_articles (
    article_id text COLLATE "C" NOT NULL,
    sample_id  bigint NOT NULL,
    stratum    text NOT NULL,
    PRIMARY KEY (article_id, sample_id)
);
COMMENT ON TABLE framed_articles IS 'All the articles that each sample is drawn from. A reprint is one only if it adds an event.';
COMMENT ON COLUMN framed_articles.article_id IS 'The article.';
COMMENT ON COLUMN framed_articles.sample_id IS 'The sample.';
COMMENT ON COLUMN framed_articles.stratum IS 'Its stratum there.';

CREATE TABLE framed_events (
    sample_id bigint NOT NULL,
    LIKE all_events INCLUDING COMMENTS INCLUDING DEFAULTS,
    PRIMARY KEY (sample_id, event_id)
);
ALTER TABLE framed_events DROP size_text, DROP place_as_written, DROP organisations,
    DROP participants, DROP targets, DROP claims;
COMMENT ON TABLE framed_events IS 'The events of those articles as they stood at the draw, without the articles'' words. They give the raw count.';
COMMENT ON COLUMN framed_events.sample_id IS 'The sample. An event that an earlier sample of its series has an article of is left out.';
COMMENT ON COLUMN framed_events.event_id IS 'Its id then.';

CREATE TABLE framed_reports (
    sample_id  bigint NOT NULL,
    event_id   text COLLATE "C" NOT NULL,
    article_id text COLLATE "C" NOT NULL,
    positions  integer[] NOT NULL,
    has_share  boolean NOT NULL
);
CREATE INDEX ON framed_reports (sample_id, event_id);
CREATE INDEX ON framed_reports (article_id);
COMMENT ON TABLE framed_reports IS 'The articles that told of those events at the draw, reprints included.';
COMMENT ON COLUMN framed_reports.sample_id IS 'The sample.';
COMMENT ON COLUMN framed_reports.event_id IS 'The row of framed_events.';
COMMENT ON COLUMN framed_reports.article_id IS 'The article.';
COMMENT ON COLUMN framed_reports.positions IS 'Its sentences about the event.';
COMMENT ON COLUMN framed_reports.has_share IS 'Whether the sample is drawn from the article. The event is shared equally among those.';

-- What a check saw of other articles ---------------------------------------------------------------

ALTER TABLE article_check_events ADD former_ids text[] NOT NULL DEFAULT '{}';
COMMENT ON COLUMN article_check_events.former_ids IS 'The ids of the events that had been merged into it.';

CREATE TABLE article_check_reports (
    article_check_id bigint NOT NULL,
    number           integer NOT NULL,
    article_id       text COLLATE "C" NOT NULL,
    positions        integer[] NOT NULL,
    FOREIGN KEY (article_check_id, number) REFERENCES article_check_events ON DELETE CASCADE
);
CREATE INDEX ON article_check_reports (article_check_id, number);
CREATE INDEX ON article_check_reports (article_id);
COMMENT ON TABLE article_check_reports IS 'The articles that told of a checked article''s events when the check was finished, reprints included.';
COMMENT ON COLUMN article_check_reports.article_check_id IS 'The check.';
COMMENT ON COLUMN article_check_reports.number IS 'Its event, in article_check_events.';
COMMENT ON COLUMN article_check_reports.article_id IS 'The article.';
COMMENT ON COLUMN article_check_reports.positions IS 'Its sentences about the event.';

CREATE FUNCTION note_checked_reports() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    INSERT INTO article_check_reports
    SELECT NEW.article_check_id, NEW.number, article_id, positions
    FROM event_reports WHERE event_id = NEW.event_id AND NOT is_withdrawn;
    UPDATE article_check_events
    SET former_ids = ARRAY(SELECT cited_id FROM issued_event_ids JOIN event_reports USING (report_id)
                           WHERE event_id = NEW.event_id AND cited_id <> NEW.event_id)
    WHERE (article_check_id, number) = (NEW.article_check_id, NEW.number);
    RETURN NULL;
END
$$;

CREATE TRIGGER note_checked_reports AFTER INSERT ON article_check_events
FOR EACH ROW EXECUTE FUNCTION note_checked_reports();

-- Removed articles ---------------------------------------------------------------------------------

-- What is left of a sample is a random sample of the articles that are left.
CREATE FUNCTION leave_frames() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    IF TG_OP = 'TRUNCATE' THEN
        TRUNCATE framed_articles, framed_events, framed_reports, sample_strata;
    ELSIF EXISTS (SELECT FROM removed) THEN
        WITH gone AS (DELETE FROM framed_articles WHERE article_id IN (SELECT article_id FROM removed)
                      RETURNING sample_id, stratum)
        UPDATE sample_strata AS strata SET size = size - lost
        FROM (SELECT sample_id, stratum, count(*) AS lost FROM gone GROUP BY 1, 2) AS losses
        WHERE (strata.sample_id, strata.stratum) = (losses.sample_id, losses.stratum);

        DELETE FROM framed_events WHERE (sample_id, event_id) IN (
            SELECT sample_id, event_id FROM framed_reports AS report JOIN removed USING (article_id)
            WHERE NOT EXISTS (SELECT FROM framed_reports JOIN framed_articles USING (sample_id, article_id)
                              WHERE (sample_id, event_id) = (report.sample_id, report.event_id)));
        DELETE FROM framed_reports WHERE article_id IN (SELECT article_id FROM removed);
        DELETE FROM article_check_reports WHERE article_id IN (SELECT article_id FROM removed);
    END IF;
    RETURN NULL;
END
$$;

CREATE TRIGGER leave_frames AFTER DELETE ON articles REFERENCING OLD TABLE AS removed
FOR EACH STATEMENT EXECUTE FUNCTION leave_frames();

CREATE TRIGGER empty_frames AFTER TRUNCATE ON articles
FOR EACH STATEMENT EXECUTE FUNCTION leave_frames();
