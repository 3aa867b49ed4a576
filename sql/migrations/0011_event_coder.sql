-- The coder's fields ------------------------------------------------------------------------------

CREATE DOMAIN event_status AS text CHECK (VALUE IN ('new', 'past', 'planned'));

DO $$
DECLARE
    name text;
BEGIN
    FOREACH name IN ARRAY ARRAY['events', 'event_reports', 'event_checks', 'pinned_reports'] LOOP
        EXECUTE format($add$ALTER TABLE %I
            ADD status           event_status NOT NULL DEFAULT 'new',
            ADD last_date        date,
            ADD district         text,
            ADD place_as_written text,
            ADD place_basis      text,
            ADD forms            text[] NOT NULL DEFAULT '{}',
            ADD issues           text[] NOT NULL DEFAULT '{}',
            ADD is_violent       boolean,
            ADD met_force        boolean,
            ADD is_ongoing       boolean,
            ADD killed           integer,
            ADD injured          integer,
            ADD arrested         integer,
            ADD targets          text[] NOT NULL DEFAULT '{}',
            ADD claims           text[] NOT NULL DEFAULT '{}'$add$, name);
    END LOOP;
END
$$;
COMMENT ON COLUMN events.status IS 'new, if it was reported within seven days: all of events. Else planned (planned_events) or past (background_events).';
COMMENT ON COLUMN events.last_date IS 'The last day on which it is known to have gone on. Null for an event of one day.';
COMMENT ON COLUMN events.district IS 'Second-level region, such as a district or county.';
COMMENT ON COLUMN events.place_as_written IS 'The place''s name as an article has it, even if the gazetteer lacks it.';
COMMENT ON COLUMN events.place_basis IS 'Where the place came from, such as the text or a dateline; or correction, if a person gave it.';
COMMENT ON COLUMN events.forms IS 'What people did, by at least a third of its reports: rally, march, blockade, occupation, strike, shutdown, hunger_strike, boycott, riot, clash, bombing, armed_attack, kidnapping, other.';
COMMENT ON COLUMN events.issues IS 'What it was about, by at least a third of the reports that say: labour, economy, services, environment, land, government, elections, rights, justice, ethnicity, religion, gender, migration, autonomy, foreign, other. Not coded for armed militancy.';
COMMENT ON COLUMN events.is_violent IS 'Whether participants attacked people or property. Null if not coded.';
COMMENT ON COLUMN events.met_force IS 'Whether police or troops used tear gas, water, batons or guns on participants. Null if not coded, as for armed militancy.';
COMMENT ON COLUMN events.is_ongoing IS 'Whether it began before the day of a report and had not ended. Null if not coded.';
COMMENT ON COLUMN events.killed IS 'People killed on all sides, by the latest article that gives a figure. Null if none does.';
COMMENT ON COLUMN events.injured IS 'People injured on all sides, by the latest article that gives a figure. Null if none does.';
COMMENT ON COLUMN events.arrested IS 'People arrested on all sides, by the latest article that gives a figure. Null if none does.';
COMMENT ON COLUMN events.targets IS 'Whom or what it was aimed at, in the articles'' words.';
COMMENT ON COLUMN events.claims IS 'Its demands or grievances, in the articles'' words.';
COMMENT ON COLUMN events.size_high IS 'The highest number of participants that any of its articles implies. Null if one sets no ceiling, as in "over 500".';
COMMENT ON COLUMN events.confidence IS 'From 0 to 1: the chance that its kind, date and place are right, by its surest report, or 1 if a person has checked it.';

-- No name is one of articles', which would make users' joins ambiguous.
ALTER TABLE event_reports
    ADD spans           jsonb NOT NULL DEFAULT '[]',
    ADD reported_on     date,
    ADD tie_breaker     integer NOT NULL DEFAULT 0,
    ADD coded_text_hash text COLLATE "C",
    ADD coder           text;
COMMENT ON COLUMN event_reports.spans IS 'Each is the sentence (-1 for the title), a start and an end within it, and a role. Read them through the view event_spans.';
COMMENT ON COLUMN event_reports.reported_on IS 'Day of the article.';
COMMENT ON COLUMN event_reports.tie_breaker IS 'Tells apart an article''s reports of the same sentences, place and date.';
COMMENT ON COLUMN event_reports.coded_text_hash IS 'The article''s text_hash when it was coded. Null if unknown.';
COMMENT ON COLUMN event_reports.coder IS 'Version of the coder that read the article. Null if the rules of an earlier protestwire did.';
COMMENT ON COLUMN event_reports.is_reprint IS 'Whether an earlier printing of the story reports the event. Then this one only adds mentions.';
COMMENT ON COLUMN event_reports.pinned_to IS 'The checked event that a person gave it to. Null if merging decides.';

-- Two papers may give one event different kinds, and a strike is found by any of its days.
DROP INDEX event_reports_by_day;
CREATE INDEX event_reports_by_day ON event_reports
    (status, coalesce(country_code, ''), greatest(event_date, last_date))
    WHERE NOT is_reprint AND NOT is_withdrawn;

UPDATE event_reports AS report SET (reported_on, coded_text_hash) = (published_on, text_hash)
FROM articles WHERE articles.article_id = report.article_id AND NOT is_withdrawn
  AND NOT EXISTS (SELECT FROM event_backlog WHERE article_id = report.article_id AND stage = 'extract');

ALTER TABLE pinned_reports
    ADD spans       jsonb NOT NULL DEFAULT '[]',
    ADD reported_on date,
    ADD tie_breaker integer NOT NULL DEFAULT 0;

ALTER TABLE event_checks ADD corrected_fields text[] NOT NULL DEFAULT '{}';
COMMENT ON TABLE event_checks IS 'An event as a correction left it. While replaced_by is null, its status, kind, date and place overrule the articles'', and so do the forms, issues, flags, casualties, targets and claims that it has.';
COMMENT ON COLUMN event_checks.has_new_facts IS 'Whether a person changed any of its fields.';
COMMENT ON COLUMN event_checks.corrected_fields IS 'The fields that a person changed or emptied. The articles may fill other empty ones, and later ones may change the other tolls and the last day.';

-- Planned and past events -------------------------------------------------------------------------

-- By inheritance, so that events stays the table that users' own views and keys hang on.
CREATE TABLE all_events (LIKE events INCLUDING DEFAULTS, CHECK (false) NO INHERIT);
ALTER TABLE events INHERIT all_events, ADD CHECK (status = 'new');
CREATE TABLE planned_events (
    PRIMARY KEY (event_id), FOREIGN KEY (country_code) REFERENCES countries, CHECK (status = 'planned')
) INHERITS (all_events);
CREATE TABLE background_events (
    PRIMARY KEY (event_id), FOREIGN KEY (country_code) REFERENCES countries, CHECK (status = 'past')
) INHERITS (all_events);
CREATE INDEX ON planned_events (event_date);
CREATE INDEX ON background_events (event_date);
COMMENT ON TABLE all_events IS 'The rows of events, planned_events and background_events together. Count events, not this.';
COMMENT ON TABLE events IS 'One row for each event that was reported as news, however many sentences and articles mention it.';
COMMENT ON TABLE planned_events IS 'Events that were announced, threatened or called off. They are in no count or export.';
COMMENT ON TABLE background_events IS 'Older events, recalled as background, at a trial or on an anniversary. They are in no count or export.';

ALTER TABLE issued_event_ids ADD was_counted boolean NOT NULL DEFAULT true;
COMMENT ON COLUMN issued_event_ids.was_counted IS 'Whether it has ever been in events, and so may be in a release.';

-- Views -------------------------------------------------------------------------------------------

CREATE OR REPLACE VIEW event_ids AS
SELECT cited_id, event_id,
       CASE WHEN event_id IS NULL THEN 'withdrawn'
            WHEN event_id = cited_id THEN 'current' ELSE 'merged' END AS state,
       article_id, kind::text, event_date, country_code, place,
       (SELECT status::text FROM all_events WHERE event_id = event_reports.event_id) AS status
FROM issued_event_ids JOIN event_reports USING (report_id);
COMMENT ON COLUMN event_ids.event_id IS 'The event that it means today. Null if it is withdrawn.';
COMMENT ON COLUMN event_ids.status IS 'Where that event is: new (in events), planned (planned_events) or past (background_events). Null if it is withdrawn.';

CREATE VIEW all_event_mentions AS
SELECT event_id, article_id, position
FROM event_reports AS report, unnest(positions) AS position
WHERE event_id IS NOT NULL AND NOT is_withdrawn
  -- Two reports may share a sentence and an event. DISTINCT would stop joins from using indexes.
  AND NOT EXISTS (SELECT FROM event_reports AS twin
                  WHERE twin.article_id = report.article_id AND twin.event_id = report.event_id
                    AND twin.report_id < report.report_id AND NOT twin.is_withdrawn
                    AND position.position = ANY(twin.positions));
COMMENT ON VIEW all_event_mentions IS 'event_mentions, with those of planned and past events too.';

CREATE OR REPLACE VIEW event_mentions AS
SELECT event_id, article_id, position FROM all_event_mentions AS mention
WHERE EXISTS (SELECT FROM events WHERE event_id = mention.event_id);

CREATE OR REPLACE VIEW event_evidence AS
SELECT event_id, mention.article_id, mention.position, sentences.text AS sentence, start_offset,
       end_offset, probability, model, source, title, url, published_on,
       duplicate_of IS NOT NULL AS is_reprint
FROM event_mentions AS mention
-- As outer joins, they are skipped by queries that use none of their columns.
LEFT JOIN articles USING (article_id)
LEFT JOIN sentences USING (article_id, position)
LEFT JOIN predictions ON (predictions.article_id, predictions.position, model)
                       = (mention.article_id, mention.position, classified_by);
COMMENT ON COLUMN event_evidence.probability IS 'The sentence model''s probability that this is an event sentence. The coder may also choose one for which it is low.';

CREATE VIEW event_spans AS
SELECT DISTINCT event_id, report.article_id, position, role,
       start_offset + start AS start_offset, start_offset + stop AS end_offset,
       substr(sentences.text, start + 1, stop - start) AS text
FROM event_reports AS report
-- The offsets of a text that has since been edited would mark other words.
JOIN articles ON (articles.article_id, text_hash) = (report.article_id, coded_text_hash),
jsonb_array_elements(spans) AS span,
LATERAL (SELECT (span->>0)::int, (span->>1)::int, (span->>2)::int, span->>3)
    AS parts (sentence, start, stop, role),
sentences
WHERE (sentences.article_id, position) = (report.article_id, sentence)
  AND event_id IS NOT NULL AND NOT is_withdrawn;
COMMENT ON VIEW event_spans IS 'The words that fill each role in an event, planned and past ones too. An edited article has none until it is coded again.';
COMMENT ON COLUMN event_spans.role IS 'when, where, who, org, target, claim, size, killed, injured or arrested.';
COMMENT ON COLUMN event_spans.start_offset IS 'Characters of the article''s cleaned text before the words.';
COMMENT ON COLUMN event_spans.end_offset IS 'Characters of that text up to their end.';
COMMENT ON COLUMN event_spans.text IS 'The words.';

CREATE OR REPLACE VIEW event_details AS
SELECT event_id, kind::text, event_date, date_precision::text, country_code, country, region, place,
       geoname_id, latitude, longitude, place_precision::text, size_text, size_low, size_high,
       organisations, participants, confidence, told.*, best.*,
       EXISTS (SELECT FROM event_checks WHERE event_id = events.event_id AND replaced_by IS NULL)
           AS is_checked,
       status::text, last_date, district, place_as_written, place_basis, forms, issues, is_violent,
       met_force, is_ongoing, killed, injured, arrested, targets, claims
FROM events
LEFT JOIN countries USING (country_code)
-- Lateral, so that they are worked out only for the events that a query asks for.
LEFT JOIN LATERAL (
    SELECT count(DISTINCT article_id)::int AS article_count,
           count(DISTINCT article_id) FILTER (WHERE is_reprint)::int AS reprint_count,
           count(DISTINCT source)::int AS source_count,
           min(published_on) AS first_published_on,
           array_remove(array_agg(DISTINCT source COLLATE "C" ORDER BY source COLLATE "C"), NULL) AS sources,
           array_remove(array_agg(DISTINCT url COLLATE "C" ORDER BY url COLLATE "C"), NULL) AS urls
    FROM event_reports LEFT JOIN articles USING (article_id)
    WHERE event_id = events.event_id AND NOT is_withdrawn
) AS told ON true
LEFT JOIN LATERAL (
    SELECT min(sentence) AS evidence, min(article_id) AS evidence_article_id
    FROM (SELECT sentences.text AS sentence, article_id FROM all_event_mentions AS mention
          LEFT JOIN articles USING (article_id)
          LEFT JOIN sentences USING (article_id, position)
          LEFT JOIN loaded_predictions USING (article_id, position)
          LEFT JOIN predictions USING (article_id, position, model)
          WHERE event_id = events.event_id
          ORDER BY duplicate_of IS NOT NULL, model IS NULL,
                   (SELECT count(DISTINCT span->>3) FROM event_reports, jsonb_array_elements(spans) AS span
                    WHERE (article_id, event_id) = (mention.article_id, mention.event_id)
                      AND NOT is_withdrawn AND (span->>0)::int = mention.position) DESC,
                   probability DESC NULLS LAST, published_on, article_id, position
          LIMIT 1) AS surest
) AS best ON true;
COMMENT ON COLUMN event_details.evidence IS 'The event sentence outside reprints that says the most of it: when, where, who and so on.';

-- ACLED's layout ----------------------------------------------------------------------------------

CREATE OR REPLACE VIEW acled_events AS
SELECT event_id AS event_id_cnty, middle AS event_date, extract(year FROM middle)::int AS year,
       CASE date_precision WHEN 'day' THEN 1 WHEN 'month' THEN 3 ELSE 2 END AS time_precision,
       disorder_type, event_type, sub_event_type,
       coalesce(inter1 || coalesce(' (' || country || ')', ''), militants) AS actor1,
       nullif(array_to_string(
           CASE WHEN militants IS NULL THEN organisations ELSE organisations[2:] END
           || CASE WHEN kind = 'industrial_action'
                   THEN 'Labor Group' || coalesce(' (' || country || ')', '') END
           || participants, '; '), '') AS assoc_actor_1,
       inter1, NULL::text AS actor2, NULL::text AS assoc_actor_2, other_side AS inter2,
       CASE WHEN other_side IS NOT NULL THEN other_side || '-' || inter1
            WHEN class = 'peaceful' THEN 'Protesters only' END AS interaction,
       CASE WHEN class IN ('deadly force', 'attack', 'abduction')
            THEN 'Civilian targeting' END AS civilian_targeting,
       iso_number AS iso, NULL::text AS region, country, region AS admin1, district AS admin2,
       NULL::text AS admin3, place AS location, latitude, longitude,
       CASE WHEN place_precision = 'city' THEN 1
            WHEN place_precision IS NOT NULL THEN 3 END AS geo_precision,
       nullif(array_to_string(sources, '; '), '') AS source, NULL::text AS source_scale,
       evidence AS notes,
       coalesce(killed, CASE WHEN is_violent IS NOT NULL THEN 0 END) AS fatalities,
       'crowd size=' || replace(size_text, ';', ',') AS tags, NULL::bigint AS "timestamp"
FROM event_details
LEFT JOIN (SELECT country_code, iso_number FROM countries) AS numbers USING (country_code)
CROSS JOIN LATERAL (
    SELECT CASE WHEN kind = 'armed_militancy' THEN organisations[1] END AS militants,
           least(event_date + CASE date_precision WHEN 'week' THEN 3 WHEN 'month' THEN 14 ELSE 0 END,
                 last_date) AS middle,
           CASE WHEN kind = 'group_clash' THEN 'mob'
                WHEN kind = 'armed_militancy' THEN CASE
                    WHEN 'armed_attack' = ANY(forms) AND array_to_string(targets, ' ') ~* (
                        '\m(forces?|army|military|paramilitary|navy|naval|soldiers?|troops|jawans?'
                        '|marines|peacekeepers?|police(m[ae]n)?|constables?|gendarme(s|rie)?|guards'
                        '|patrols?|(air)?bases?|barracks|checkpo(ints?|sts?)|outposts?|militias?'
                        '|militants|rebels|fighters)\M') THEN 'battle'
                    WHEN 'bombing' = ANY(forms) THEN 'explosion'
                    WHEN 'kidnapping' = ANY(forms) AND coalesce(killed, 0) = 0 THEN 'abduction'
                    WHEN 'kidnapping' = ANY(forms)
                         OR 'armed_attack' = ANY(forms) AND targets <> '{}' THEN 'attack'
                    ELSE 'militancy' END
                WHEN kind IS NULL THEN NULL
                WHEN is_violent OR forms && '{riot,clash}' THEN 'riot'
                WHEN met_force AND killed > 0 THEN 'deadly force'
                WHEN met_force OR arrested > 0 THEN 'intervention'
                WHEN NOT is_violent AND coalesce(killed, 0) = 0 THEN 'peaceful'
                ELSE 'protest' END AS class) AS derived
LEFT JOIN (VALUES
    ('protest', 'Demonstrations', 'Protests', NULL, 'Protesters'),
    ('peaceful', 'Demonstrations', 'Protests', 'Peaceful protest', 'Protesters'),
    ('intervention', 'Demonstrations', 'Protests', 'Protest with intervention', 'Protesters'),
    ('deadly force', 'Political violence; Demonstrations', 'Protests',
     'Excessive force against protesters', 'Protesters'),
    ('riot', 'Demonstrations', 'Riots', 'Violent demonstration', 'Rioters'),
    ('mob', 'Political violence', 'Riots', 'Mob violence', 'Rioters'),
    ('battle', 'Political violence', 'Battles', 'Armed clash', NULL),
    ('explosion', 'Political violence', 'Explosions/Remote violence', NULL, NULL),
    ('attack', 'Political violence', 'Violence against civilians', 'Attack', NULL),
    ('abduction', 'Political violence', 'Violence against civilians',
     'Abduction/forced disappearance', NULL),
    ('militancy', 'Political violence', NULL, NULL, NULL)
) AS classes (class, disorder_type, event_type, sub_event_type, inter1) USING (class),
LATERAL (SELECT CASE WHEN class IN ('attack', 'abduction') THEN 'Civilians'
                     WHEN inter1 IS NOT NULL AND (met_force OR class = 'intervention')
                     THEN 'State forces' END AS other_side) AS sides
WHERE date_precision IN ('day', 'week', 'month', 'publication');
COMMENT ON COLUMN acled_events.event_date IS 'The day on which it began, or the middle of the week or month (Thursday, the 15th), but not after last_date.';
COMMENT ON COLUMN acled_events.disorder_type IS 'Demonstrations; Political violence for group clashes and armed militancy; both for excessive force.';
COMMENT ON COLUMN acled_events.event_type IS 'Protests, Riots, Battles, Explosions/Remote violence or Violence against civilians. Null if the fields do not settle it.';
COMMENT ON COLUMN acled_events.sub_event_type IS 'By its forms, violence, force, arrests and deaths. Null for explosions, and if the fields do not settle it.';
COMMENT ON COLUMN acled_events.inter2 IS 'State forces if they used force on a crowd or arrested peaceful protesters; Civilians for violence against them. Else null.';
COMMENT ON COLUMN acled_events.interaction IS 'inter2 and inter1 if both are known, or Protesters only.';
COMMENT ON COLUMN acled_events.civilian_targeting IS 'Civilian targeting, for violence against civilians and excessive force. Explosions and mob violence are not judged.';
COMMENT ON COLUMN acled_events.admin2 IS 'Second-level region, such as a district or county.';
COMMENT ON COLUMN acled_events.fatalities IS 'People killed on all sides, by the latest figure. As in ACLED, 0 if none is reported. Null if casualties were not coded.';

-- The coder's queue -------------------------------------------------------------------------------

CREATE FUNCTION queue_for_coder(queued text) RETURNS void LANGUAGE plpgsql AS $$
BEGIN
    IF EXISTS (SELECT FROM loaded_predictions WHERE article_id = queued COLLATE "C")
       OR EXISTS (SELECT FROM event_reports WHERE article_id = queued COLLATE "C" AND NOT is_withdrawn)
    THEN
        INSERT INTO event_backlog (article_id, is_backfill)
        SELECT queued, EXISTS (SELECT FROM backlog WHERE article_id = queued COLLATE "C"
                               AND backfill_model IS NOT NULL);
    END IF;
END
$$;

CREATE OR REPLACE FUNCTION queue_for_events() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    IF TG_OP = 'TRUNCATE' THEN
        INSERT INTO event_backlog (article_id) SELECT article_id FROM event_reports;
    ELSE
        PERFORM queue_for_coder(OLD.article_id);
    END IF;
    RETURN NULL;
END
$$;

-- Not on is_event_article: the coder reads every article with an event sentence.
DROP TRIGGER queue_judged_for_events ON articles;
CREATE TRIGGER queue_judged_for_events
AFTER UPDATE OF classified_by, duplicate_of, published_on ON articles
FOR EACH ROW WHEN (OLD.is_event_article IS NOT NULL OR NEW.is_event_article IS NOT NULL)
EXECUTE FUNCTION queue_for_events();

DROP TRIGGER queue_deleted_for_events ON articles;
CREATE TRIGGER queue_deleted_for_events AFTER DELETE ON articles
FOR EACH ROW EXECUTE FUNCTION queue_for_events();

COMMENT ON COLUMN event_backlog.article_id IS 'An article that has or had an event sentence, and has changed or was read by another coder.';
COMMENT ON COLUMN event_backlog.stage IS 'What it waits for: extract (its reports, by the coder) or merge (them into events).';

-- Stored events stay as they are until a run has the coder read their articles.
INSERT INTO event_backlog (article_id)
SELECT article_id FROM loaded_predictions
UNION SELECT article_id FROM event_reports WHERE NOT is_withdrawn
EXCEPT SELECT article_id FROM event_backlog WHERE stage = 'extract';

ALTER TABLE runs ADD uncoded_from text[];
COMMENT ON COLUMN runs.uncoded_from IS 'The first id of each range of articles that it has yet to code. Null until it has planned that.';

-- Columns that mean what another relation's do -----------------------------------------------------

DO $$
DECLARE
    copied record;
BEGIN
    FOR copied IN
        SELECT target, own.attname, col_description(model.attrelid, model.attnum) AS meaning
        FROM (VALUES ('events', 'all_events'), ('events', 'planned_events'),
                     ('events', 'background_events'), ('events', 'event_reports'),
                     ('events', 'event_checks'), ('events', 'pinned_reports'),
                     ('events', 'event_details'), ('event_reports', 'pinned_reports'),
                     ('event_mentions', 'all_event_mentions'), ('event_mentions', 'event_spans')
             ) AS pairs (source, target)
        JOIN pg_attribute AS own ON own.attrelid = target::regclass AND own.attnum > 0
        JOIN pg_attribute AS model ON model.attrelid = source::regclass AND model.attname = own.attname
        WHERE col_description(model.attrelid, model.attnum) IS NOT NULL
          AND (col_description(own.attrelid, own.attnum) IS NULL OR own.attname = 'confidence'
               OR (target, own.attname) = ('event_details', 'size_high'))
    LOOP
        EXECUTE format('COMMENT ON COLUMN %I.%I IS %L', copied.target, copied.attname, copied.meaning);
    END LOOP;
END
$$;
