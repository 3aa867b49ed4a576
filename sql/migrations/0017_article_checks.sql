-- Reasons, and events that a person added ---------------------------------------------------------

ALTER TABLE event_corrections
    DROP CONSTRAINT event_corrections_action_check,
    ADD CHECK (action IN ('confirm', 'reject', 'correct', 'merge', 'split', 'add'));
COMMENT ON COLUMN event_corrections.action IS 'confirm, reject, correct, merge, split or add.';

ALTER TABLE event_checks ADD rejection_reason text
    CHECK (rejection_reason IN ('no_event', 'duplicate', 'wrong_status', 'other'));
UPDATE event_checks SET rejection_reason = 'no_event' WHERE is_rejected;
COMMENT ON TABLE event_checks IS 'An event as a correction left it. While replaced_by is null, the values that it has overrule the articles''.';
COMMENT ON COLUMN event_checks.is_rejected IS 'Whether it is kept out of events.';
COMMENT ON COLUMN event_checks.rejection_reason IS 'no_event, duplicate, wrong_status or other. Only no_event teaches the models. Null unless it is rejected.';

ALTER TABLE event_reports  ADD is_added boolean NOT NULL DEFAULT false;
ALTER TABLE pinned_reports ADD is_added boolean NOT NULL DEFAULT false, ADD came_from text COLLATE "C";
COMMENT ON COLUMN pinned_reports.came_from IS 'The event that it was in before the correction, and returns to if that is undone.';
COMMENT ON COLUMN event_reports.is_added IS 'Whether a person added it, since the models had missed it.';
COMMENT ON COLUMN pinned_reports.is_added IS 'Whether a person added it, since the models had missed it.';
COMMENT ON COLUMN pinned_reports.is_inherited IS 'Whether nobody has read it: it is copied from another printing of the story, or came with a merge. It teaches no model.';

CREATE OR REPLACE VIEW event_details AS
SELECT event_id, kind::text, event_date, date_precision::text, country_code, country, region, place,
       geoname_id, latitude, longitude, place_precision::text, size_text, size_low, size_high,
       organisations, participants, confidence, told.*, best.*,
       confidence = 1 AND EXISTS (SELECT FROM event_checks
                                  WHERE event_id = events.event_id AND replaced_by IS NULL)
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
COMMENT ON COLUMN event_details.is_checked IS 'Whether a person has confirmed, corrected, added, merged or split it, and no unread article has changed a value since.';

-- Random samples of articles ----------------------------------------------------------------------

CREATE TABLE article_samples (
    sample_id bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    drawn_by  text NOT NULL,
    drawn_at  timestamptz NOT NULL DEFAULT clock_timestamp()
);
COMMENT ON TABLE article_samples IS 'Stratified random samples of articles, those without an event included.';
COMMENT ON COLUMN article_samples.sample_id IS 'Number of the sample.';
COMMENT ON COLUMN article_samples.drawn_by IS 'The login that drew it.';
COMMENT ON COLUMN article_samples.drawn_at IS 'When.';

CREATE TABLE sampled_articles (
    sample_id  bigint NOT NULL REFERENCES article_samples ON DELETE CASCADE,
    article_id text COLLATE "C" NOT NULL REFERENCES articles ON DELETE CASCADE,
    stratum    text NOT NULL,
    position   integer NOT NULL,
    PRIMARY KEY (sample_id, article_id),
    UNIQUE (sample_id, position)
);
CREATE INDEX ON sampled_articles (article_id);
COMMENT ON TABLE sampled_articles IS 'The articles of each sample.';
COMMENT ON COLUMN sampled_articles.sample_id IS 'The sample.';
COMMENT ON COLUMN sampled_articles.article_id IS 'The article.';
COMMENT ON COLUMN sampled_articles.stratum IS 'The group of articles that it was drawn from.';
COMMENT ON COLUMN sampled_articles.position IS 'Place in the queue, the lowest first.';

-- Articles that people have read ------------------------------------------------------------------

CREATE TABLE article_checks (
    article_check_id bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    article_id       text COLLATE "C" NOT NULL REFERENCES articles ON DELETE CASCADE,
    checked_by       text NOT NULL,
    checked_at       timestamptz NOT NULL DEFAULT clock_timestamp(),
    is_second        boolean NOT NULL DEFAULT false,
    state            text NOT NULL CHECK (state IN ('open', 'done', 'skipped', 'undone')),
    sample_id        bigint REFERENCES article_samples ON DELETE SET NULL,
    correction_ids   bigint[] NOT NULL DEFAULT '{}'
);
CREATE UNIQUE INDEX one_coding_of_each_turn ON article_checks (article_id, is_second)
    WHERE state = 'done';
CREATE INDEX ON article_checks (article_id);
CREATE INDEX ON article_checks (checked_by, checked_at);
COMMENT ON TABLE article_checks IS 'Each time that a person took an article in the checking queue. Only rows whose state is done say what it tells of.';
COMMENT ON COLUMN article_checks.article_check_id IS 'Number of the check.';
COMMENT ON COLUMN article_checks.article_id IS 'The article.';
COMMENT ON COLUMN article_checks.checked_by IS 'The login.';
COMMENT ON COLUMN article_checks.checked_at IS 'When it was finished or skipped, or last shown while open.';
COMMENT ON COLUMN article_checks.is_second IS 'Whether it is the blind second coding, which starts from what the models said and changes no event.';
COMMENT ON COLUMN article_checks.state IS 'open (on the person''s screen), done, skipped or undone.';
COMMENT ON COLUMN article_checks.sample_id IS 'The sample in whose queue it was given. Null for the queue of filtered articles.';
COMMENT ON COLUMN article_checks.correction_ids IS 'The rows of event_corrections that were made while it was open.';

CREATE TABLE article_check_events (
    article_check_id bigint NOT NULL REFERENCES article_checks ON DELETE CASCADE,
    number           integer NOT NULL,
    positions        integer[] NOT NULL,
    is_added         boolean NOT NULL,
    article_count    integer NOT NULL CHECK (article_count > 0),
    LIKE all_events INCLUDING COMMENTS INCLUDING DEFAULTS,
    PRIMARY KEY (article_check_id, number)
);
ALTER TABLE article_check_events ALTER event_id DROP NOT NULL;
CREATE INDEX ON article_check_events (event_id);
COMMENT ON TABLE article_check_events IS 'The events that a person says an article tells of, as they stood when that person finished it. A finished check without a row says that there is none.';
COMMENT ON COLUMN article_check_events.article_check_id IS 'The check.';
COMMENT ON COLUMN article_check_events.number IS 'Place among the check''s events, from 0.';
COMMENT ON COLUMN article_check_events.positions IS 'The article''s sentences about it.';
COMMENT ON COLUMN article_check_events.is_added IS 'Whether a person added it, since the models had missed it in this article.';
COMMENT ON COLUMN article_check_events.article_count IS 'Articles that then told of it, this one included and other reprints left out.';
COMMENT ON COLUMN article_check_events.event_id IS 'Its id then; event_ids says what has become of it. Null for one that a second coding added.';

-- Double clicks -----------------------------------------------------------------------------------

CREATE TABLE submitted_forms (
    form_key     text PRIMARY KEY,
    led_to       text,
    submitted_at timestamptz NOT NULL DEFAULT clock_timestamp()
);
COMMENT ON TABLE submitted_forms IS 'The last hour''s corrections from the pages, so that a form which is sent twice is dealt with once.';
COMMENT ON COLUMN submitted_forms.form_key IS 'Hash of the form.';
COMMENT ON COLUMN submitted_forms.led_to IS 'The page that was shown next.';
COMMENT ON COLUMN submitted_forms.submitted_at IS 'When.';
