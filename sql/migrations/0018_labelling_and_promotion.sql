-- Each sample's own progress -----------------------------------------------------------------------

ALTER TABLE sampled_sentences
    ADD label_id   bigint REFERENCES labels ON DELETE SET NULL,
    ADD is_skipped boolean NOT NULL DEFAULT false;
CREATE INDEX ON sampled_sentences (label_id) WHERE label_id IS NOT NULL;
COMMENT ON COLUMN sampled_sentences.label_id IS 'The label that it was given, or already had, when this sample''s queue came to it. Null if it does not count yet.';
COMMENT ON COLUMN sampled_sentences.is_skipped IS 'Whether somebody skipped it. Until it has a label, the interval covers either answer.';

-- Until now only the newest sample could be labelled, so a label's time tells its sample.
WITH periods AS (
    SELECT sample_id, drawn_at,
           lead(drawn_at, 1, 'infinity') OVER (ORDER BY sample_id) AS replaced_at
    FROM samples
), answers AS (
    SELECT sample_id, turn, min(labels.label_id) AS label_id,
           -- A sentence that its article has twice was asked at its first turn only.
           bool_or(labelled_at > drawn_at)
               AND turn = min(turn) OVER (PARTITION BY sample_id, min(labelled_sentence_id)) AS is_own
    FROM periods JOIN sampled_sentences USING (sample_id)
    JOIN labelled_articles USING (article_id)
    JOIN labelled_sentences USING (labelled_article_id, text)
    JOIN labels USING (labelled_sentence_id)
    WHERE origin = 'review: random' AND labelled_at < replaced_at
    GROUP BY 1, 2
), queues AS (
    SELECT sample_id, turn, answers.label_id,
           max(turn) FILTER (WHERE is_own) OVER sample AS reached,
           min(turn) FILTER (WHERE answers.label_id IS NULL) OVER sample AS first_open
    FROM sampled_sentences LEFT JOIN answers USING (sample_id, turn)
    WINDOW sample AS (PARTITION BY sample_id)
)
UPDATE sampled_sentences AS sampled SET label_id = queues.label_id
FROM queues
WHERE (sampled.sample_id, sampled.turn) = (queues.sample_id, queues.turn)
  AND queues.label_id IS NOT NULL
  AND (queues.turn <= reached OR coalesce(queues.turn < first_open, true));

CREATE TABLE review_turns (
    labeller     text NOT NULL,
    queue        text NOT NULL,
    sentence_key text NOT NULL,
    is_skipped   boolean NOT NULL,
    shown_at     timestamptz NOT NULL DEFAULT clock_timestamp(),
    PRIMARY KEY (labeller, queue, sentence_key)
);
COMMENT ON TABLE review_turns IS 'The sentence on each labeller''s screen, which the others are not given, and those that each has skipped.';
COMMENT ON COLUMN review_turns.labeller IS 'The login.';
COMMENT ON COLUMN review_turns.queue IS 'uncertain, random, second or disputes.';
COMMENT ON COLUMN review_turns.sentence_key IS 'Hash of the article''s id and the sentence.';
COMMENT ON COLUMN review_turns.is_skipped IS 'Whether they skipped it.';
COMMENT ON COLUMN review_turns.shown_at IS 'When it was shown to them.';

-- A winner waits for a person ----------------------------------------------------------------------

CREATE OR REPLACE VIEW model_states AS
SELECT name, version,
       CASE WHEN version = (SELECT version FROM standing_promotions WHERE task = models.task
                            ORDER BY promotion_id DESC LIMIT 1)
                THEN 'current'
            WHEN version IN (SELECT version FROM standing_promotions) THEN 'earlier'
            WHEN version IN (SELECT version FROM model_promotions) THEN 'rolled back'
            WHEN outcome = 'rejected' THEN 'rejected'
            -- Than the model that is current now.
            WHEN outcome = 'better' AND NOT EXISTS (
                     SELECT FROM model_promotions WHERE task = models.task AND decided_at > evaluated_at)
                THEN 'better'
            WHEN is_candidate THEN 'candidate'
            ELSE 'new' END AS state,
       reason
FROM models
LEFT JOIN LATERAL (SELECT outcome, reason, evaluated_at FROM model_evaluations
                   WHERE candidate_version = version
                   ORDER BY evaluation_id DESC LIMIT 1) AS latest ON true;
COMMENT ON COLUMN model_states.state IS 'current, earlier (a rollback can reach it), rolled back, rejected, better (it waits for a person to promote it), or else candidate or new (not decided yet).';
COMMENT ON COLUMN models.is_candidate IS 'Whether retraining made it, or it was added as a candidate. See model_states for what became of it.';
COMMENT ON COLUMN model_evaluations.outcome IS 'better (for a person to promote), rejected, waiting (it is tried again) or scored (no challenger). Before 0.5 also promoted.';
COMMENT ON COLUMN model_promotions.decided_by IS 'An account or a login. Before 0.5 also evaluate_models.';

-- Earlier decisions were made on other terms, and start nothing now.
ALTER TABLE model_promotions ADD awaits_run boolean NOT NULL DEFAULT false;
COMMENT ON COLUMN model_promotions.awaits_run IS 'Whether a run has yet to take up the stored articles, to classify them with this sentence model.';

CREATE TABLE model_jobs (
    job         text PRIMARY KEY,
    outcome     text NOT NULL CHECK (outcome IN ('running', 'done', 'skipped', 'failed')),
    reason      text NOT NULL,
    backend_pid integer NOT NULL DEFAULT pg_backend_pid(),
    noted_at    timestamptz NOT NULL DEFAULT clock_timestamp()
);
COMMENT ON TABLE model_jobs IS 'What came of the last retraining of each task''s model, and of the last evaluation.';
COMMENT ON COLUMN model_jobs.job IS 'sentences or coder for a retraining, or evaluation.';
COMMENT ON COLUMN model_jobs.outcome IS 'running, done, skipped or failed.';
COMMENT ON COLUMN model_jobs.reason IS 'What it did, or why it did not.';
COMMENT ON COLUMN model_jobs.backend_pid IS 'Its connection. A running job without one was killed.';
COMMENT ON COLUMN model_jobs.noted_at IS 'When it ended, or else began.';
