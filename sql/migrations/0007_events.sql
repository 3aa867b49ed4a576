CREATE DOMAIN date_precision AS text
    CHECK (VALUE IN ('day', 'week', 'month', 'year', 'publication'));
CREATE DOMAIN place_precision AS text CHECK (VALUE IN ('city', 'region', 'country'));

CREATE TABLE countries (
    country_code text PRIMARY KEY,
    country      text NOT NULL,
    iso_number   integer
);
COMMENT ON TABLE countries IS 'The countries that events have been found in.';
COMMENT ON COLUMN countries.country_code IS 'ISO 3166-1 alpha-2 code.';
COMMENT ON COLUMN countries.country IS 'Its name in English.';
COMMENT ON COLUMN countries.iso_number IS 'ISO 3166-1 numeric code.';

CREATE TABLE events (
    event_id        text COLLATE "C" PRIMARY KEY,
    kind            event_kind,
    event_date      date,
    date_precision  date_precision,
    country_code    text REFERENCES countries,
    region          text,
    place           text,
    geoname_id      integer,
    latitude        double precision,
    longitude       double precision,
    place_precision place_precision,
    size_text       text,
    size_low        integer,
    size_high       integer,
    organisations   text[] NOT NULL,
    participants    text[] NOT NULL,
    confidence      double precision NOT NULL
);
CREATE INDEX ON events (event_date);
CREATE INDEX ON events (country_code, event_date);
COMMENT ON TABLE events IS 'One row for each event, however many sentences and articles mention it.';
COMMENT ON COLUMN events.event_id IS 'For citing. If the event is later merged or withdrawn, the view event_ids still knows this id.';
COMMENT ON COLUMN events.kind IS 'demonstration, industrial_action, group_clash or armed_militancy. Null if the model learnt no kinds.';
COMMENT ON COLUMN events.event_date IS 'The day on which it began, or the first day of the week, month or year. Null if unknown.';
COMMENT ON COLUMN events.date_precision IS 'day, week, month or year, as the text gives it; or publication, where the text gives no date and event_date is the article''s.';
COMMENT ON COLUMN events.country_code IS 'ISO 3166-1 alpha-2 code of where it took place. Null if unknown.';
COMMENT ON COLUMN events.region IS 'First-level region, such as a state or province.';
COMMENT ON COLUMN events.place IS 'The town, as GeoNames names it. Null if only a region or a country is known.';
COMMENT ON COLUMN events.geoname_id IS 'The place''s number in GeoNames.';
COMMENT ON COLUMN events.latitude IS 'Degrees north (WGS 84), of the town or of the centre of the region or country.';
COMMENT ON COLUMN events.longitude IS 'Degrees east.';
COMMENT ON COLUMN events.place_precision IS 'city, region or country: what the coordinates stand for.';
COMMENT ON COLUMN events.size_text IS 'The number of participants as written, in the article that gives the highest.';
COMMENT ON COLUMN events.size_low IS 'The lowest figure that any of its articles implies.';
COMMENT ON COLUMN events.size_high IS 'The highest.';
COMMENT ON COLUMN events.organisations IS 'Organisations named as taking part, calling it or claiming it.';
COMMENT ON COLUMN events.participants IS 'Groups named as taking part, such as nurses.';
COMMENT ON COLUMN events.confidence IS 'From 0 to 1: its surest sentence''s probability times that article''s event_score. It says nothing of the date or place.';

-- No foreign key to articles: a cited event must be remembered when its article is gone.
CREATE TABLE event_reports (
    report_id    bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    article_id   text COLLATE "C" NOT NULL,
    positions    integer[] NOT NULL,
    words        text[] NOT NULL,
    LIKE events INCLUDING COMMENTS,
    is_reprint   boolean NOT NULL,
    copy_of      bigint,
    is_withdrawn boolean NOT NULL DEFAULT false
);
ALTER TABLE event_reports ALTER event_id DROP NOT NULL;
CREATE INDEX ON event_reports (article_id);
CREATE INDEX ON event_reports (event_id);
CREATE INDEX ON event_reports (copy_of) WHERE copy_of IS NOT NULL;
CREATE INDEX event_reports_by_day ON event_reports
    (coalesce(kind, ''), coalesce(country_code, ''), event_date)
    WHERE NOT is_reprint AND NOT is_withdrawn;
COMMENT ON TABLE event_reports IS 'An event as one article tells it. Events are merged from these.';
COMMENT ON COLUMN event_reports.report_id IS 'Number of the report. It changes when the article is judged again.';
COMMENT ON COLUMN event_reports.article_id IS 'The article.';
COMMENT ON COLUMN event_reports.positions IS 'Its sentences about this event.';
COMMENT ON COLUMN event_reports.words IS 'Stems of the words that tell it from other events of that place and day.';
COMMENT ON COLUMN event_reports.event_id IS 'The event that it is merged into.';
COMMENT ON COLUMN event_reports.size_text IS 'The number of participants as written.';
COMMENT ON COLUMN event_reports.size_low IS 'The lowest figure that the article implies.';
COMMENT ON COLUMN event_reports.is_reprint IS 'Whether an earlier printing of the story has reports. Then this one adds mentions and never an event.';
COMMENT ON COLUMN event_reports.copy_of IS 'For a reprint, the original''s report that it follows.';
COMMENT ON COLUMN event_reports.is_withdrawn IS 'Whether the article no longer tells it. It is then kept only if an id was issued for it.';

CREATE TABLE issued_event_ids (
    cited_id  text COLLATE "C" PRIMARY KEY,
    seniority bigint GENERATED ALWAYS AS IDENTITY,
    report_id bigint NOT NULL REFERENCES event_reports
);
CREATE INDEX ON issued_event_ids (report_id);
COMMENT ON TABLE issued_event_ids IS 'Every event_id there has been. Read it through the view event_ids.';
COMMENT ON COLUMN issued_event_ids.cited_id IS 'The id.';
COMMENT ON COLUMN issued_event_ids.seniority IS 'Order of issue. When events merge, the oldest id stays in use.';
COMMENT ON COLUMN issued_event_ids.report_id IS 'The report that the id goes with, wherever that is merged.';

CREATE VIEW event_ids AS
SELECT cited_id, event_id,
       CASE WHEN event_id IS NULL THEN 'withdrawn'
            WHEN event_id = cited_id THEN 'current' ELSE 'merged' END AS state,
       article_id, kind::text, event_date, country_code, place
FROM issued_event_ids JOIN event_reports USING (report_id);
COMMENT ON VIEW event_ids IS 'What has become of each event_id that was ever issued.';
COMMENT ON COLUMN event_ids.cited_id IS 'The id as it was cited.';
COMMENT ON COLUMN event_ids.event_id IS 'The row of events that it means today. Null if it is withdrawn.';
COMMENT ON COLUMN event_ids.state IS 'current; merged into another event; or withdrawn, as no article is held to report it any longer.';
COMMENT ON COLUMN event_ids.article_id IS 'An article that reports it, or last did.';
COMMENT ON COLUMN event_ids.kind IS 'Its kind in that article.';
COMMENT ON COLUMN event_ids.event_date IS 'Its date there.';
COMMENT ON COLUMN event_ids.country_code IS 'Its country there.';
COMMENT ON COLUMN event_ids.place IS 'Its town there.';

CREATE VIEW event_mentions AS
SELECT event_id, article_id, position
FROM event_reports AS report, unnest(positions) AS position
WHERE event_id IS NOT NULL AND NOT is_withdrawn
  -- Two reports may share a sentence and an event. DISTINCT would stop joins from using indexes.
  AND NOT EXISTS (SELECT FROM event_reports AS twin
                  WHERE twin.article_id = report.article_id AND twin.event_id = report.event_id
                    AND twin.report_id < report.report_id AND NOT twin.is_withdrawn
                    AND position.position = ANY(twin.positions));
COMMENT ON VIEW event_mentions IS 'The sentences that mention each event. One sentence may mention several.';
COMMENT ON COLUMN event_mentions.event_id IS 'The event.';
COMMENT ON COLUMN event_mentions.article_id IS 'The article.';
COMMENT ON COLUMN event_mentions.position IS 'The sentence.';

-- Rows are only added and taken, so that a later change is never swallowed.
CREATE TABLE event_backlog (
    article_id  text COLLATE "C" NOT NULL,
    stage       text NOT NULL DEFAULT 'extract' CHECK (stage IN ('extract', 'merge')),
    is_backfill boolean NOT NULL DEFAULT false,
    error       text
);
CREATE INDEX ON event_backlog (stage, article_id);
COMMENT ON TABLE event_backlog IS 'Articles whose events are not settled. One may be listed more than once.';
COMMENT ON COLUMN event_backlog.article_id IS 'An article that is or was an event article, and has changed.';
COMMENT ON COLUMN event_backlog.stage IS 'What it waits for: extract (its reports) or merge (them into events).';
COMMENT ON COLUMN event_backlog.is_backfill IS 'Whether a backfill loaded it. The nightly run leaves those alone.';
COMMENT ON COLUMN event_backlog.error IS 'Why extraction fails on it. Every run tries again.';

CREATE FUNCTION queue_for_events() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    IF TG_OP = 'TRUNCATE' THEN
        INSERT INTO event_backlog (article_id) SELECT article_id FROM event_reports;
    ELSE
        INSERT INTO event_backlog (article_id, is_backfill)
        SELECT OLD.article_id, EXISTS (SELECT FROM backlog WHERE article_id = OLD.article_id
                                       AND backfill_model IS NOT NULL);
    END IF;
    RETURN NULL;
END
$$;

CREATE TRIGGER queue_judged_for_events
AFTER UPDATE OF is_event_article, classified_by, duplicate_of, published_on ON articles
FOR EACH ROW WHEN (OLD.is_event_article OR NEW.is_event_article)
EXECUTE FUNCTION queue_for_events();

CREATE TRIGGER queue_deleted_for_events AFTER DELETE ON articles
FOR EACH ROW WHEN (OLD.is_event_article) EXECUTE FUNCTION queue_for_events();

CREATE TRIGGER queue_truncated_for_events AFTER TRUNCATE ON articles
FOR EACH STATEMENT EXECUTE FUNCTION queue_for_events();

INSERT INTO event_backlog (article_id) SELECT article_id FROM articles WHERE is_event_article;

ALTER TABLE runs ADD merged_at timestamptz;
COMMENT ON COLUMN runs.merged_at IS 'When it had merged its events.';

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
FROM (SELECT article_id, stage, error FROM backlog WHERE error IS NOT NULL
      UNION SELECT article_id, 'finding events', error FROM event_backlog WHERE error IS NOT NULL
     ) AS failed
JOIN articles USING (article_id);
