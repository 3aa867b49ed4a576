-- Corrections of events --------------------------------------------------------------------------

CREATE TABLE event_corrections (
    correction_id bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    action        text NOT NULL CHECK (action IN ('confirm', 'reject', 'correct', 'merge', 'split')),
    description   text NOT NULL,
    corrected_by  text NOT NULL,
    corrected_at  timestamptz NOT NULL DEFAULT clock_timestamp(),
    undone_by     text,
    undone_at     timestamptz
);
COMMENT ON TABLE event_corrections IS 'Everything that a person has done to an event. event_checks says to which.';
COMMENT ON COLUMN event_corrections.correction_id IS 'Number of the correction.';
COMMENT ON COLUMN event_corrections.action IS 'confirm, reject, correct, merge or split.';
COMMENT ON COLUMN event_corrections.description IS 'What changed, in words.';
COMMENT ON COLUMN event_corrections.corrected_by IS 'The login that made it.';
COMMENT ON COLUMN event_corrections.corrected_at IS 'When.';
COMMENT ON COLUMN event_corrections.undone_by IS 'The login that undid it. Null if none has.';
COMMENT ON COLUMN event_corrections.undone_at IS 'When it was undone.';

CREATE TABLE event_checks (
    check_id      bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    correction_id bigint NOT NULL REFERENCES event_corrections,
    LIKE events INCLUDING COMMENTS,
    is_rejected   boolean NOT NULL,
    has_new_facts boolean NOT NULL,
    replaced_by   bigint REFERENCES event_corrections
);
CREATE UNIQUE INDEX one_standing_check ON event_checks (event_id) WHERE replaced_by IS NULL;
CREATE INDEX ON event_checks (event_id);
CREATE INDEX ON event_checks (correction_id);
CREATE INDEX ON event_checks (event_date) WHERE has_new_facts AND replaced_by IS NULL;
COMMENT ON TABLE event_checks IS 'An event as a correction left it. While replaced_by is null, its kind, date and place overrule the articles''.';
COMMENT ON COLUMN event_checks.check_id IS 'Number of the check.';
COMMENT ON COLUMN event_checks.correction_id IS 'The correction.';
COMMENT ON COLUMN event_checks.event_id IS 'The event.';
COMMENT ON COLUMN event_checks.is_rejected IS 'Whether it is no event, and so is kept out of events.';
COMMENT ON COLUMN event_checks.has_new_facts IS 'Whether a person changed its kind, date or place.';
COMMENT ON COLUMN event_checks.replaced_by IS 'The later correction that replaced it, or its own if that was undone. Null while it stands.';

-- With its own copy of the sentences: it must outlive another model's reports, and an edited text.
CREATE TABLE pinned_reports (
    check_id         bigint NOT NULL REFERENCES event_checks,
    article_id       text COLLATE "C" NOT NULL,
    positions        integer[] NOT NULL,
    sentence_texts   text[] NOT NULL,
    dismissed_keys   bigint[] NOT NULL,
    is_inherited     boolean NOT NULL DEFAULT false,
    words            text[] NOT NULL,
    LIKE events INCLUDING COMMENTS
);
ALTER TABLE pinned_reports DROP event_id;
CREATE INDEX ON pinned_reports (article_id);
CREATE INDEX ON pinned_reports (check_id);
COMMENT ON TABLE pinned_reports IS 'The reports that a person saw when checking an event. They stand in for whatever a model makes of those sentences.';
COMMENT ON COLUMN pinned_reports.check_id IS 'The check.';
COMMENT ON COLUMN pinned_reports.article_id IS 'The article.';
COMMENT ON COLUMN pinned_reports.positions IS 'Where its sentences about the event then stood.';
COMMENT ON COLUMN pinned_reports.sentence_texts IS 'Those sentences.';
COMMENT ON COLUMN pinned_reports.dismissed_keys IS 'Hashes of the article''s sentences that were of no other event. A new model makes no event of them beside a rejected one.';
COMMENT ON COLUMN pinned_reports.is_inherited IS 'Whether it is copied from another printing of the story.';
COMMENT ON COLUMN pinned_reports.words IS 'As in event_reports.';

ALTER TABLE event_reports ADD pinned_to text COLLATE "C";
CREATE INDEX ON event_reports (pinned_to) WHERE pinned_to IS NOT NULL;
COMMENT ON COLUMN event_reports.pinned_to IS 'The checked event that a person gave it to. Null if the rules decide.';

COMMENT ON COLUMN events.confidence IS 'From 0 to 1: its surest sentence''s probability times that article''s event_score, or 1 if a person has checked it. It says nothing of the date or place.';
COMMENT ON COLUMN event_ids.state IS 'current; merged into another event; or withdrawn, as a person rejected it or no article is held to report it any longer.';

CREATE OR REPLACE VIEW event_details AS
SELECT event_id, kind::text, event_date, date_precision::text, country_code, country, region, place,
       geoname_id, latitude, longitude, place_precision::text, size_text, size_low, size_high,
       organisations, participants, confidence, told.*, best.*,
       EXISTS (SELECT FROM event_checks WHERE event_id = events.event_id AND replaced_by IS NULL)
           AS is_checked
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
    FROM (SELECT sentence, article_id FROM event_evidence WHERE event_id = events.event_id
          ORDER BY is_reprint, probability DESC NULLS LAST, published_on, article_id, position
          LIMIT 1) AS surest
) AS best ON true;
COMMENT ON COLUMN event_details.is_checked IS 'Whether a person has confirmed, corrected, merged or split it.';
COMMENT ON COLUMN event_details.confidence IS 'From 0 to 1: its surest sentence''s probability times that article''s score, or 1 if a person has checked it. It says nothing of the date or place.';

-- Labels given in the browser --------------------------------------------------------------------

ALTER TABLE loaded_predictions ADD checked_kind event_kind, ADD checked_by text;
COMMENT ON TABLE loaded_predictions IS 'The predictions that all_event_sentences shows: the model''s event sentences, as labels from the browser amend them.';
COMMENT ON COLUMN loaded_predictions.checked_kind IS 'The kind that a person gave.';
COMMENT ON COLUMN loaded_predictions.checked_by IS 'Who labelled it an event. Null if only the model did.';
COMMENT ON COLUMN articles.is_event_article IS 'Whether it has an event sentence and its event_score reaches article_threshold, or a person labelled one. Null if it is not classified: it waits, or the model does not know its language.';

CREATE OR REPLACE VIEW all_event_sentences AS
SELECT article_id, position, sentences.text, probability, coalesce(checked_kind, kind)::text AS kind,
       model, published_on, source, title, url, duplicate_of IS NOT NULL AS is_reprint,
       is_event_article AND (checked_by IS NOT NULL OR event_score IS NULL
                             OR event_score >= (SELECT threshold FROM article_threshold))
           AS is_event_article,
       event_score, checked_by
FROM loaded_predictions
JOIN predictions USING (article_id, position, model)
-- These always match. As outer joins, they are skipped by queries that use none of their columns.
LEFT JOIN sentences USING (article_id, position)
LEFT JOIN articles USING (article_id);
COMMENT ON VIEW all_event_sentences IS 'Every sentence that the model or a person took for an event, passing mentions in other articles included.';
COMMENT ON COLUMN all_event_sentences.checked_by IS 'Who labelled it an event, whatever its probability. Null if only the model did.';

CREATE OR REPLACE VIEW event_sentences AS
SELECT article_id, position, text, probability, kind, model,
       published_on, source, title, url, is_reprint, checked_by
FROM all_event_sentences WHERE is_event_article;
COMMENT ON COLUMN event_sentences.checked_by IS 'Who labelled it an event, whatever its probability. Null if only the model did.';

COMMENT ON COLUMN labels.is_final IS 'Whether it settles a dispute, or corrects what a page showed. The latest such outweighs all other labels of the sentence.';
COMMENT ON COLUMN labelled_sentences.is_withheld IS 'Whether it is kept from training and scoring: another split has a copy of it or of its article, or it was picked by hand from a test article.';
COMMENT ON COLUMN sentence_labels.is_withheld IS 'Whether it is kept from training and scoring: another split has a copy of it or of its article, or it was picked by hand from a test article.';

CREATE INDEX ON labels (origin, labeller);
CREATE INDEX predictions_by_doubt ON predictions (round(abs(probability - 0.5) * 100))
    WHERE NOT is_screened_out;

CREATE TABLE uncompared_sentences (
    labelled_sentence_id bigint PRIMARY KEY REFERENCES labelled_sentences ON DELETE CASCADE
);
COMMENT ON TABLE uncompared_sentences IS 'Labelled in the browser, and not yet searched for copies in other splits. That is done before labels are next used.';
COMMENT ON COLUMN uncompared_sentences.labelled_sentence_id IS 'The sentence.';

-- Random samples ---------------------------------------------------------------------------------

CREATE TABLE samples (
    sample_id     bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    stratum_sizes jsonb NOT NULL,
    models        text[] NOT NULL,
    drawn_by      text NOT NULL,
    drawn_at      timestamptz NOT NULL DEFAULT clock_timestamp()
);
COMMENT ON TABLE samples IS 'Stratified random samples of the classified sentences outside reprints.';
COMMENT ON COLUMN samples.sample_id IS 'Number of the sample.';
COMMENT ON COLUMN samples.stratum_sizes IS 'How many sentences each stratum had in the whole database.';
COMMENT ON COLUMN samples.models IS 'The model versions that had judged its sentences.';
COMMENT ON COLUMN samples.drawn_by IS 'The login that drew it.';
COMMENT ON COLUMN samples.drawn_at IS 'When.';

CREATE TABLE sampled_sentences (
    sample_id  bigint NOT NULL REFERENCES samples ON DELETE CASCADE,
    turn       integer NOT NULL,
    article_id text COLLATE "C" NOT NULL,
    position   integer NOT NULL,
    text       text NOT NULL,
    stratum    text NOT NULL CHECK (stratum IN ('found', 'passing', 'negative', 'screened')),
    PRIMARY KEY (sample_id, turn)
);
CREATE INDEX ON sampled_sentences (article_id);
COMMENT ON TABLE sampled_sentences IS 'The sentences of each sample.';
COMMENT ON COLUMN sampled_sentences.sample_id IS 'The sample.';
COMMENT ON COLUMN sampled_sentences.turn IS 'Place in the queue, from 0. The first so many are a random sample too.';
COMMENT ON COLUMN sampled_sentences.article_id IS 'The article.';
COMMENT ON COLUMN sampled_sentences.position IS 'Where the sentence then stood.';
COMMENT ON COLUMN sampled_sentences.text IS 'The sentence.';
COMMENT ON COLUMN sampled_sentences.stratum IS 'What the model alone made of it: found (an event, in an event article), passing (an event, in another article), negative, or screened (out).';
