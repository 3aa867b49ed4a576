-- The registry -----------------------------------------------------------------------------------

CREATE TABLE models (
    name                 text PRIMARY KEY,
    version              text NOT NULL UNIQUE,
    spec                 text NOT NULL,
    checksum             text NOT NULL,
    data_fingerprint     text,
    seed                 bigint,
    training_sentences   integer,
    validation_scores    jsonb,
    continued_from       text,
    foundation_sentences integer NOT NULL,
    is_candidate         boolean NOT NULL,
    registered_by        text NOT NULL,
    registered_at        timestamptz NOT NULL DEFAULT clock_timestamp()
);
COMMENT ON TABLE models IS 'The registry. The shipped model, "default", is part of the package and is not listed.';
COMMENT ON COLUMN models.name IS 'What --model takes.';
COMMENT ON COLUMN models.version IS 'As in event_sentences.model: the name it was trained under and the start of its checksum.';
COMMENT ON COLUMN models.spec IS 'Encoder, pooling, head and sequencing, such as minilm+A.';
COMMENT ON COLUMN models.checksum IS 'The model''s own checksum, from its model.json.';
COMMENT ON COLUMN models.data_fingerprint IS 'Hash of the labelled sentences that it was trained with.';
COMMENT ON COLUMN models.seed IS 'Seed of its training.';
COMMENT ON COLUMN models.training_sentences IS 'Sentences that it was trained on.';
COMMENT ON COLUMN models.validation_scores IS 'Its scores on its own validation split. Test scores are in model_evaluations.';
COMMENT ON COLUMN models.continued_from IS 'The version whose weights it started from.';
COMMENT ON COLUMN models.foundation_sentences IS 'The most sentences that it, or a model that it continues, was trained on.';
COMMENT ON COLUMN models.is_candidate IS 'Whether an evaluation may promote it. See model_states for what became of it.';
COMMENT ON COLUMN models.registered_by IS 'The account that registered it.';
COMMENT ON COLUMN models.registered_at IS 'When it was registered.';

CREATE TABLE model_files (
    version text NOT NULL REFERENCES models (version) ON DELETE CASCADE,
    file    text NOT NULL,
    size    bigint NOT NULL,
    sha256  text NOT NULL,
    PRIMARY KEY (version, file)
);
COMMENT ON TABLE model_files IS 'The files of each registered model.';
COMMENT ON COLUMN model_files.version IS 'The model.';
COMMENT ON COLUMN model_files.file IS 'Name of the file in the model''s folder.';
COMMENT ON COLUMN model_files.size IS 'Its bytes.';
COMMENT ON COLUMN model_files.sha256 IS 'Hash of those bytes.';

CREATE TABLE model_chunks (
    version  text NOT NULL,
    file     text NOT NULL,
    position integer NOT NULL,
    content  bytea NOT NULL,
    PRIMARY KEY (version, file, position),
    FOREIGN KEY (version, file) REFERENCES model_files ON DELETE CASCADE
);
-- Weights do not compress.
ALTER TABLE model_chunks ALTER content SET STORAGE EXTERNAL;
COMMENT ON TABLE model_chunks IS 'The bytes of those files, in pieces.';
COMMENT ON COLUMN model_chunks.version IS 'The model.';
COMMENT ON COLUMN model_chunks.file IS 'The file.';
COMMENT ON COLUMN model_chunks.position IS 'Place of the piece in the file, from 0.';
COMMENT ON COLUMN model_chunks.content IS 'The piece.';

-- History. These have no key into models, since they outlive a removed one -----------------------

CREATE TABLE model_retrainings (
    retraining_id      bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    version            text NOT NULL,
    spec               text NOT NULL,
    labels_fingerprint text NOT NULL,
    retrained_at       timestamptz NOT NULL DEFAULT clock_timestamp()
);
COMMENT ON TABLE model_retrainings IS 'The candidates that retraining made, and from which labels.';
COMMENT ON COLUMN model_retrainings.retraining_id IS 'Number of the retraining.';
COMMENT ON COLUMN model_retrainings.version IS 'The candidate.';
COMMENT ON COLUMN model_retrainings.spec IS 'Its spec.';
COMMENT ON COLUMN model_retrainings.labels_fingerprint IS 'Hash of the train and validation labels at the time.';
COMMENT ON COLUMN model_retrainings.retrained_at IS 'When it was registered.';

CREATE TABLE model_promotions (
    promotion_id bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    name         text NOT NULL,
    version      text NOT NULL,
    undoes       bigint UNIQUE REFERENCES model_promotions,
    reason       text,
    decided_by   text NOT NULL,
    decided_at   timestamptz NOT NULL DEFAULT clock_timestamp()
);
COMMENT ON TABLE model_promotions IS 'Every promotion and rollback. The last row names the current model.';
COMMENT ON COLUMN model_promotions.promotion_id IS 'Number of the decision.';
COMMENT ON COLUMN model_promotions.name IS 'The model that is current after it.';
COMMENT ON COLUMN model_promotions.version IS 'That model''s version.';
COMMENT ON COLUMN model_promotions.undoes IS 'For a rollback, the promotion that it undoes. Null for a promotion.';
COMMENT ON COLUMN model_promotions.reason IS 'Why.';
COMMENT ON COLUMN model_promotions.decided_by IS 'An account, or evaluate_models.';
COMMENT ON COLUMN model_promotions.decided_at IS 'When.';

CREATE VIEW standing_promotions AS
SELECT promotion_id, name, version FROM model_promotions AS promotion
WHERE undoes IS NULL
  AND NOT EXISTS (SELECT FROM model_promotions WHERE undoes = promotion.promotion_id);
COMMENT ON VIEW standing_promotions IS 'Promotions that are not undone. The last is in force, and a rollback returns to the one before.';
COMMENT ON COLUMN standing_promotions.promotion_id IS 'Number of the promotion.';
COMMENT ON COLUMN standing_promotions.name IS 'The model.';
COMMENT ON COLUMN standing_promotions.version IS 'Its version.';

CREATE TABLE model_evaluations (
    evaluation_id     bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    candidate_version text,
    current_version   text NOT NULL,
    outcome           text NOT NULL
                      CHECK (outcome IN ('promoted', 'better', 'rejected', 'waiting', 'scored')),
    reason            text NOT NULL,
    test_fingerprint  text,
    test_sentences    integer NOT NULL,
    test_articles     integer NOT NULL,
    seen_sentences    integer NOT NULL,
    candidate_scores  jsonb,
    current_scores    jsonb,
    difference        double precision,
    difference_low    double precision,
    difference_high   double precision,
    evaluated_at      timestamptz NOT NULL DEFAULT clock_timestamp()
);
CREATE INDEX ON model_evaluations (candidate_version);
COMMENT ON TABLE model_evaluations IS 'Comparisons of a model with the current one, and the current one''s scores as the test set changes.';
COMMENT ON COLUMN model_evaluations.evaluation_id IS 'Number of the evaluation.';
COMMENT ON COLUMN model_evaluations.candidate_version IS 'The challenger. Null when the current model was scored alone.';
COMMENT ON COLUMN model_evaluations.current_version IS 'The model that was current.';
COMMENT ON COLUMN model_evaluations.outcome IS 'promoted, better (but left for a person to promote), rejected, waiting (it is tried again) or scored (no challenger).';
COMMENT ON COLUMN model_evaluations.reason IS 'The outcome in words.';
COMMENT ON COLUMN model_evaluations.test_fingerprint IS 'Hash of the scored sentences and their labels. Compare scores only where it is the same.';
COMMENT ON COLUMN model_evaluations.test_sentences IS 'Number of those sentences.';
COMMENT ON COLUMN model_evaluations.test_articles IS 'Number of their articles.';
COMMENT ON COLUMN model_evaluations.seen_sentences IS 'Test sentences left out, because one of the models learnt from them.';
COMMENT ON COLUMN model_evaluations.candidate_scores IS 'The challenger''s macro_f1, event_precision, event_recall and so on.';
COMMENT ON COLUMN model_evaluations.current_scores IS 'The current model''s, on the same sentences.';
COMMENT ON COLUMN model_evaluations.difference IS 'The challenger''s macro F1 less the current model''s.';
COMMENT ON COLUMN model_evaluations.difference_low IS 'Lower end of its 95% interval, from a paired bootstrap over articles.';
COMMENT ON COLUMN model_evaluations.difference_high IS 'Upper end of that interval.';
COMMENT ON COLUMN model_evaluations.evaluated_at IS 'When.';

CREATE VIEW model_states AS
SELECT name, version,
       CASE WHEN version = (SELECT version FROM standing_promotions ORDER BY promotion_id DESC LIMIT 1)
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
COMMENT ON VIEW model_states IS 'What became of each registered model.';
COMMENT ON COLUMN model_states.name IS 'The model.';
COMMENT ON COLUMN model_states.version IS 'Its version.';
COMMENT ON COLUMN model_states.state IS 'current, earlier (a rollback can reach it), rolled back, rejected, candidate, better, or new (not compared yet).';
COMMENT ON COLUMN model_states.reason IS 'What its latest evaluation found.';

-- Drift ------------------------------------------------------------------------------------------

CREATE TABLE drift_counts (
    week             date NOT NULL,
    source           text,
    model            text NOT NULL,
    articles         integer NOT NULL,
    event_articles   integer NOT NULL,
    sentences        bigint NOT NULL,
    event_sentences  bigint NOT NULL,
    mean_probability double precision NOT NULL,
    histogram        bigint[] NOT NULL,
    recorded_at      timestamptz NOT NULL DEFAULT now()
);
CREATE INDEX ON drift_counts (week);
COMMENT ON TABLE drift_counts IS 'What each model found in each source and week. Read it through the view drift.';
COMMENT ON COLUMN drift_counts.week IS 'Monday of the week of publication.';
COMMENT ON COLUMN drift_counts.source IS 'The outlet.';
COMMENT ON COLUMN drift_counts.model IS 'The model version whose predictions counted.';
COMMENT ON COLUMN drift_counts.articles IS 'Classified articles.';
COMMENT ON COLUMN drift_counts.event_articles IS 'Those with an event sentence.';
COMMENT ON COLUMN drift_counts.sentences IS 'Their sentences.';
COMMENT ON COLUMN drift_counts.event_sentences IS 'Those that the model took for events.';
COMMENT ON COLUMN drift_counts.mean_probability IS 'Mean of the sentences'' probabilities.';
COMMENT ON COLUMN drift_counts.histogram IS 'Sentences in each tenth of probability, from [0, 0.1) to [0.9, 1].';
COMMENT ON COLUMN drift_counts.recorded_at IS 'When it was last counted.';

CREATE VIEW drift AS
WITH compared AS (
    SELECT *, sum(articles) OVER earlier AS usual_articles,
           sum(event_articles) OVER earlier AS usual_event_articles,
           sum(event_sentences) OVER earlier / sum(sentences) OVER earlier AS usual_event_rate,
           sum(mean_probability * sentences) OVER earlier / sum(sentences) OVER earlier
               AS usual_mean_probability
    FROM drift_counts
    WINDOW earlier AS (PARTITION BY source, model ORDER BY week ROWS BETWEEN 8 PRECEDING AND 1 PRECEDING)
)
SELECT week, source, model, articles, sentences,
       event_sentences::float / sentences AS event_rate, usual_event_rate::float,
       mean_probability, usual_mean_probability, histogram,
       share AS event_article_rate, usual_share AS usual_event_article_rate,
       -- Over articles, since the sentences of one are not independent.
       CASE WHEN least(articles, usual_articles) >= 30 AND usual_articles IS NOT NULL
            THEN abs(share - usual_share)
                 > 3 * sqrt(pooled * (1 - pooled) * (1.0 / articles + 1.0 / usual_articles))
       END AS is_unusual
FROM compared,
     LATERAL (SELECT event_articles::float / articles AS share,
                     usual_event_articles::float / usual_articles AS usual_share,
                     (event_articles + usual_event_articles)::float / (articles + usual_articles) AS pooled
     ) AS shares;
COMMENT ON VIEW drift IS 'Event rate and scores by week, source and model, beside the usual: their eight recorded weeks before.';
COMMENT ON COLUMN drift.week IS 'Monday of the week of publication.';
COMMENT ON COLUMN drift.source IS 'The outlet.';
COMMENT ON COLUMN drift.model IS 'The model version.';
COMMENT ON COLUMN drift.articles IS 'Classified articles.';
COMMENT ON COLUMN drift.sentences IS 'Their sentences.';
COMMENT ON COLUMN drift.event_rate IS 'Share of those that are event sentences.';
COMMENT ON COLUMN drift.usual_event_rate IS 'The same in the weeks before. Null in the first week.';
COMMENT ON COLUMN drift.mean_probability IS 'Mean of the sentences'' probabilities.';
COMMENT ON COLUMN drift.usual_mean_probability IS 'The same in the weeks before.';
COMMENT ON COLUMN drift.histogram IS 'Sentences in each tenth of probability, from [0, 0.1) to [0.9, 1].';
COMMENT ON COLUMN drift.event_article_rate IS 'Share of the articles that have an event sentence.';
COMMENT ON COLUMN drift.usual_event_article_rate IS 'The same in the weeks before.';
COMMENT ON COLUMN drift.is_unusual IS 'Whether those two shares are over three standard errors apart. Null with under 30 articles on either side.';
