-- Counts that are kept, so that a page need not read every article and event.
--
-- Triggers only ever add rows to the tables of changes, so no writer waits for another. A count is
-- a tally plus the changes, and is right whether or not those have yet been folded into it.

-- Periods ----------------------------------------------------------------------------------------

CREATE FUNCTION last_possible_day(first_day date, dated_by text) RETURNS date
LANGUAGE sql IMMUTABLE PARALLEL SAFE
RETURN CASE dated_by WHEN 'week' THEN first_day + 6
                     WHEN 'month' THEN (first_day + interval '1 month')::date - 1
                     WHEN 'year' THEN (first_day + interval '1 year')::date - 1
                     ELSE first_day END;
COMMENT ON FUNCTION last_possible_day IS 'The last day on which an event may have begun, from its event_date and date_precision.';

CREATE FUNCTION start_of(unit text, day date) RETURNS date LANGUAGE sql IMMUTABLE PARALLEL SAFE
RETURN date_trunc(unit, day::timestamp)::date;
COMMENT ON FUNCTION start_of IS 'The first day of the day, week, month or year that holds the day. A week begins on Monday.';

CREATE FUNCTION period_of(unit text, first_day date, dated_by text) RETURNS date
LANGUAGE sql IMMUTABLE PARALLEL SAFE
RETURN CASE WHEN dated_by IN ('day', 'publication')
              OR start_of(unit, first_day) = start_of(unit, last_possible_day(first_day, dated_by))
            THEN start_of(unit, first_day) END;
COMMENT ON FUNCTION period_of IS 'The period in which an event began, from its event_date and date_precision. Null unless that is one period.';

-- Articles ---------------------------------------------------------------------------------------

CREATE TABLE article_tallies (
    source            text,
    published_on      date,
    language          text,
    classified_by     text,
    articles          integer NOT NULL,
    reprints          integer NOT NULL,
    unclassified      integer NOT NULL,
    original_articles integer NOT NULL,
    event_articles    integer NOT NULL,
    partial_articles  integer NOT NULL
);
COMMENT ON TABLE article_tallies IS 'daily_articles without article_changes. Read that view.';
COMMENT ON COLUMN article_tallies.source IS 'The outlet.';
COMMENT ON COLUMN article_tallies.published_on IS 'The day. Null for undated articles.';
COMMENT ON COLUMN article_tallies.language IS 'ISO 639 code. Null if unknown.';
COMMENT ON COLUMN article_tallies.classified_by IS 'The model version that classified them, if any.';
COMMENT ON COLUMN article_tallies.articles IS 'All articles.';
COMMENT ON COLUMN article_tallies.reprints IS 'Those that reprint another article.';
COMMENT ON COLUMN article_tallies.unclassified IS 'Those that wait, or are in a language that the model does not know.';
COMMENT ON COLUMN article_tallies.original_articles IS 'Those that are classified and are no reprints.';
COMMENT ON COLUMN article_tallies.event_articles IS 'Event articles, reprints included.';
COMMENT ON COLUMN article_tallies.partial_articles IS 'Those of which only a part is stored.';

CREATE TABLE article_changes (LIKE article_tallies INCLUDING COMMENTS);
COMMENT ON TABLE article_changes IS 'What is yet to be added to article_tallies, or taken from it.';

CREATE INDEX ON article_tallies (published_on);
CREATE INDEX ON article_tallies (coalesce(source, ''));
CREATE INDEX ON article_tallies (lower(source));

CREATE TABLE day_tallies (published_on date, original_articles integer NOT NULL);
COMMENT ON TABLE day_tallies IS 'article_tallies, for all outlets together.';

CREATE TABLE month_tallies (source text, published_on date, original_articles integer NOT NULL);
COMMENT ON TABLE month_tallies IS 'article_tallies, for whole months.';
COMMENT ON COLUMN month_tallies.published_on IS 'The month''s first day. Null for undated articles.';

-- `signed` is a query for articles, each with a sign of 1 or -1.
CREATE FUNCTION noting_articles(signed text) RETURNS text LANGUAGE sql IMMUTABLE
RETURN 'INSERT INTO article_changes SELECT * FROM (
            SELECT source, published_on, language, classified_by, sum(sign) AS a,
                   sum(sign * (duplicate_of IS NOT NULL)::int) AS b,
                   sum(sign * (is_event_article IS NULL)::int) AS c,
                   sum(sign * (is_event_article IS NOT NULL AND duplicate_of IS NULL)::int) AS d,
                   sum(sign * (is_event_article IS TRUE)::int) AS e,
                   sum(sign * is_partial::int) AS f
            FROM (' || signed || ') AS signed GROUP BY 1, 2, 3, 4) AS net
        WHERE (a, b, c, d, e, f) <> (0, 0, 0, 0, 0, 0)';

CREATE FUNCTION note_articles() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    EXECUTE noting_articles(TG_ARGV[0]);
    RETURN NULL;
END
$$;

CREATE TRIGGER note_added AFTER INSERT ON articles REFERENCING NEW TABLE AS came
FOR EACH STATEMENT EXECUTE FUNCTION note_articles('SELECT 1 AS sign, * FROM came');
CREATE TRIGGER note_changed AFTER UPDATE ON articles REFERENCING OLD TABLE AS went NEW TABLE AS came
FOR EACH STATEMENT
EXECUTE FUNCTION note_articles('SELECT 1 AS sign, * FROM came UNION ALL SELECT -1, * FROM went');
CREATE TRIGGER note_deleted AFTER DELETE ON articles REFERENCING OLD TABLE AS went
FOR EACH STATEMENT EXECUTE FUNCTION note_articles('SELECT -1 AS sign, * FROM went');
CREATE TRIGGER note_truncated BEFORE TRUNCATE ON articles
FOR EACH STATEMENT EXECUTE FUNCTION note_articles('SELECT -1 AS sign, * FROM articles');

DO $$ BEGIN EXECUTE noting_articles('SELECT 1 AS sign, * FROM articles'); END $$;

CREATE VIEW daily_articles AS
SELECT source, published_on, language, classified_by, sum(articles)::int AS articles,
       sum(reprints)::int AS reprints, sum(unclassified)::int AS unclassified,
       sum(original_articles)::int AS original_articles, sum(event_articles)::int AS event_articles,
       sum(partial_articles)::int AS partial_articles
FROM (TABLE article_tallies UNION ALL TABLE article_changes) AS parts
GROUP BY 1, 2, 3, 4 HAVING sum(articles) > 0;
COMMENT ON VIEW daily_articles IS 'The number of articles for each outlet, day, language and model that has any.';

CREATE OR REPLACE VIEW coverage AS
WITH days AS (
    SELECT source, published_on, sum(articles) AS articles, sum(reprints) AS reprints,
           sum(unclassified) AS unclassified, sum(event_articles) AS event_articles,
           sum(partial_articles) AS partial_articles,
           lead(published_on) OVER (PARTITION BY source ORDER BY published_on) - published_on AS step
    FROM daily_articles
    GROUP BY source, published_on
)
-- Each day with articles is followed by the empty days up to the next.
SELECT source, published_on + later AS published_on,
       articles * (later = 0)::int AS articles, reprints * (later = 0)::int AS reprints,
       unclassified * (later = 0)::int AS unclassified,
       event_articles * (later = 0)::int AS event_articles,
       partial_articles * (later = 0)::int AS partial_articles
FROM days, LATERAL (SELECT generate_series(0, coalesce(step, 1) - 1) AS later) AS filling;

-- Gaps -------------------------------------------------------------------------------------------

CREATE VIEW changed_gaps AS
WITH steps AS (
    SELECT source, published_on,
           lead(published_on) OVER (PARTITION BY source ORDER BY published_on) - published_on AS step
    FROM (SELECT tally.* FROM (SELECT DISTINCT coalesce(source, '') AS name FROM article_changes) AS changed,
               -- OFFSET makes it look each one up, so that no change means no reading.
               LATERAL (SELECT * FROM article_tallies WHERE coalesce(source, '') = name OFFSET 0) AS tally
          UNION ALL TABLE article_changes) AS parts
    WHERE published_on IS NOT NULL GROUP BY source, published_on HAVING sum(articles) > 0
), rhythms AS (
    SELECT source, percentile_disc(0.5) WITHIN GROUP (ORDER BY step) AS usual_step
    FROM steps GROUP BY source
)
SELECT steps.source, published_on + 1 AS first_day, published_on + step - 1 AS last_day,
       step - 1 AS days, usual_step
FROM steps JOIN rhythms ON coalesce(steps.source, '') = coalesce(rhythms.source, '')
WHERE step >= least(4 * usual_step, 100);
COMMENT ON VIEW changed_gaps IS 'coverage_gaps of the outlets that are in article_changes.';

CREATE TABLE kept_gaps (LIKE coverage_gaps);
COMMENT ON TABLE kept_gaps IS 'coverage_gaps without article_changes. Read that view.';

CREATE OR REPLACE VIEW coverage_gaps AS
SELECT * FROM kept_gaps AS gap WHERE NOT EXISTS
    (SELECT FROM article_changes WHERE coalesce(source, '') = coalesce(gap.source, ''))
UNION ALL TABLE changed_gaps;

-- Events -----------------------------------------------------------------------------------------

CREATE TABLE event_changes (
    kind            text,
    event_date      date,
    date_precision  text,
    country_code    text,
    region          text,
    place           text,
    place_precision text,
    longitude       double precision,
    latitude        double precision,
    forms           text[],
    issues          text[],
    events          integer NOT NULL,
    tolls           integer,
    killed          bigint
);
COMMENT ON TABLE event_changes IS 'Rows of events that came or went since event_tallies was counted.';
COMMENT ON COLUMN event_changes.events IS 'The number of such events. Negative for those that went.';
COMMENT ON COLUMN event_changes.tolls IS 'Those with a figure for the killed.';
COMMENT ON COLUMN event_changes.killed IS 'The sum of those figures.';

CREATE TABLE event_tallies (
    facet  text NOT NULL,
    within text NOT NULL,
    LIKE event_changes INCLUDING COMMENTS
);
CREATE INDEX ON event_tallies (facet, within);
COMMENT ON TABLE event_tallies IS 'For the overview: events, counted by kind and each facet, without event_changes.';
COMMENT ON COLUMN event_tallies.facet IS 'day, month, place, forms or issues. The columns of the others are null. Small places are gathered, with the place_precision square.';
COMMENT ON COLUMN event_tallies.within IS 'The country whose events are counted. Empty for all events.';

CREATE FUNCTION event_change(one events, sign integer) RETURNS event_changes LANGUAGE sql IMMUTABLE
RETURN ROW(one.kind, one.event_date, one.date_precision, one.country_code, one.region, one.place,
           one.place_precision, one.longitude, one.latitude, one.forms, one.issues, sign,
           sign * (one.killed IS NOT NULL)::int, sign * one.killed)::event_changes;

CREATE FUNCTION note_events() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    IF TG_OP = 'TRUNCATE' THEN
        INSERT INTO event_changes SELECT change.* FROM events, event_change(events, -1) AS change;
    ELSIF TG_OP <> 'UPDATE' OR event_change(OLD, 1) IS DISTINCT FROM event_change(NEW, 1) THEN
        INSERT INTO event_changes
        SELECT * FROM event_change(OLD, -1) WHERE TG_OP <> 'INSERT'
        UNION ALL SELECT * FROM event_change(NEW, 1) WHERE TG_OP <> 'DELETE';
    END IF;
    RETURN NULL;
END
$$;

-- For each row, since a statement on all_events fires no statement trigger of events.
CREATE TRIGGER note_changed AFTER INSERT OR UPDATE OR DELETE ON events
FOR EACH ROW EXECUTE FUNCTION note_events();
CREATE TRIGGER note_truncated BEFORE TRUNCATE ON events
FOR EACH STATEMENT EXECUTE FUNCTION note_events();

INSERT INTO event_changes SELECT change.* FROM events, event_change(events, 1) AS change;

-- The pages' lists -------------------------------------------------------------------------------

CREATE INDEX latest_events_idx ON events (event_date DESC NULLS LAST, event_id);
CREATE INDEX rejected_records_idx ON records (file_id) WHERE reason IS NOT NULL;
CREATE INDEX outdone_records_idx ON records (article_id) WHERE raw IS NOT NULL;

-- With its order among equals, or the queue would sort a hundredth of all sentences.
DROP INDEX predictions_by_doubt;
CREATE INDEX predictions_by_doubt
ON predictions (round(abs(probability - 0.5) * 100), hashtext(article_id || position::text))
WHERE NOT is_screened_out;

-- Columns that mean what another relation's do ---------------------------------------------------

CREATE PROCEDURE copy_meanings(source regclass, target regclass) LANGUAGE plpgsql AS $$
DECLARE
    copied record;
BEGIN
    FOR copied IN
        SELECT own.attname, col_description(model.attrelid, model.attnum) AS meaning
        FROM pg_attribute AS own JOIN pg_attribute AS model USING (attname)
        WHERE own.attrelid = target AND model.attrelid = source AND own.attnum > 0
          AND col_description(own.attrelid, own.attnum) IS NULL
    LOOP
        EXECUTE format('COMMENT ON COLUMN %s.%I IS %L', target, copied.attname, copied.meaning);
    END LOOP;
END
$$;
COMMENT ON PROCEDURE copy_meanings IS 'Gives each column of target that has no comment that of its namesake in source.';

CALL copy_meanings('article_tallies', 'daily_articles');
CALL copy_meanings('article_tallies', 'day_tallies');
CALL copy_meanings('article_tallies', 'month_tallies');
CALL copy_meanings('coverage_gaps', 'changed_gaps');
CALL copy_meanings('coverage_gaps', 'kept_gaps');
CALL copy_meanings('events', 'event_changes');
CALL copy_meanings('events', 'event_tallies');
