-- Coders in the registry --------------------------------------------------------------------------

CREATE DOMAIN model_task AS text CHECK (VALUE IN ('sentences', 'coder'));

ALTER TABLE models            ADD task model_task NOT NULL DEFAULT 'sentences';
ALTER TABLE model_promotions  ADD task model_task NOT NULL DEFAULT 'sentences';
ALTER TABLE model_retrainings ADD task model_task NOT NULL DEFAULT 'sentences';
COMMENT ON COLUMN models.task IS 'What it is for: sentences (it finds event sentences) or coder (it codes events). Each task has a current model.';
COMMENT ON COLUMN model_promotions.task IS 'The model''s task: sentences or coder.';
COMMENT ON COLUMN model_retrainings.task IS 'The candidate''s task: sentences or coder.';
COMMENT ON TABLE models IS 'The registry. The shipped models, "default" and "default-coder", are part of the package and are not listed.';
COMMENT ON TABLE model_promotions IS 'Every promotion and rollback. The last row of a task names its current model.';
COMMENT ON COLUMN model_evaluations.difference IS 'The challenger''s macro F1 less the current model''s. A coder''s is the mean of its strict F1 and its fields'' F1.';

CREATE OR REPLACE VIEW standing_promotions AS
SELECT promotion_id, name, version, task::text FROM model_promotions AS promotion
WHERE undoes IS NULL
  AND NOT EXISTS (SELECT FROM model_promotions WHERE undoes = promotion.promotion_id);
COMMENT ON VIEW standing_promotions IS 'Promotions that are not undone. The last of a task is in force, and a rollback returns to the one before.';
COMMENT ON COLUMN standing_promotions.task IS 'The model''s task: sentences or coder.';

CREATE OR REPLACE VIEW model_states AS
SELECT name, version,
       CASE WHEN version = (SELECT version FROM standing_promotions WHERE task = models.task
                            ORDER BY promotion_id DESC LIMIT 1)
                THEN 'current'
            WHEN version IN (SELECT version FROM standing_promotions) THEN 'earlier'
            WHEN version IN (SELECT version FROM model_promotions) THEN 'rolled back'
            WHEN outcome = 'rejected' THEN 'rejected'
            WHEN is_candidate THEN 'candidate'
            WHEN outcome = 'better' THEN 'better'
            ELSE 'new' END AS state,
       reason
FROM models
LEFT JOIN LATERAL (SELECT outcome, reason FROM model_evaluations WHERE candidate_version = version
                   ORDER BY evaluation_id DESC LIMIT 1) AS latest ON true;

-- Texts that users coded --------------------------------------------------------------------------

CREATE TABLE coded_texts (
    origin      text NOT NULL CHECK (origin <> ''),
    text_key    bigint NOT NULL,
    split       text NOT NULL CHECK (split IN ('train', 'validation', 'test')),
    record      jsonb NOT NULL,
    imported_by text NOT NULL,
    imported_at timestamptz NOT NULL DEFAULT clock_timestamp(),
    PRIMARY KEY (origin, text_key)
);
COMMENT ON TABLE coded_texts IS 'Texts with the events that somebody coded in them, which train and test coders. They add nothing to events.';
COMMENT ON COLUMN coded_texts.origin IS 'The file or data set that it belongs to.';
COMMENT ON COLUMN coded_texts.text_key IS 'Hash of its words. Of several origins'' codings of one text, the latest counts.';
COMMENT ON COLUMN coded_texts.split IS 'train, validation or test.';
COMMENT ON COLUMN coded_texts.record IS 'The text and its events, as a line that `events import` reads.';
COMMENT ON COLUMN coded_texts.imported_by IS 'The account that imported it.';
COMMENT ON COLUMN coded_texts.imported_at IS 'When it was last imported.';
