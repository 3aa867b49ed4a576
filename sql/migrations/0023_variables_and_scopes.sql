-- Scopes ------------------------------------------------------------------------------------------

CREATE TABLE scopes (
    scope     text PRIMARY KEY,
    filters   jsonb NOT NULL,
    is_in_use boolean NOT NULL DEFAULT false,
    saved_by  text NOT NULL,
    saved_at  timestamptz NOT NULL DEFAULT clock_timestamp()
);
CREATE UNIQUE INDEX one_scope_in_use ON scopes (is_in_use) WHERE is_in_use;
COMMENT ON TABLE scopes IS 'Saved filters, which say what events a study is about. They apply to pages, counts and exports, and to no table or view.';
COMMENT ON COLUMN scopes.scope IS 'Its name.';
COMMENT ON COLUMN scopes.filters IS 'The value of each filter.';
COMMENT ON COLUMN scopes.is_in_use IS 'Whether it applies wherever no other is named.';
COMMENT ON COLUMN scopes.saved_by IS 'The account that saved it.';
COMMENT ON COLUMN scopes.saved_at IS 'When.';

-- Variables ---------------------------------------------------------------------------------------

CREATE TABLE variables (
    -- Queries spell the name out, so it can hold nothing else.
    variable    text PRIMARY KEY CHECK (variable COLLATE "C" ~ '^[a-z][a-z0-9_]*$'),
    type        text NOT NULL CHECK (type IN ('yes_no', 'choice', 'number')),
    choices     text[] NOT NULL,
    meaning     text NOT NULL,
    declared_by text NOT NULL,
    declared_at timestamptz NOT NULL DEFAULT clock_timestamp()
);
COMMENT ON TABLE variables IS 'The users'' own variables of events. event_variables has their values.';
COMMENT ON COLUMN variables.variable IS 'Its name, which is that of its column in exports.';
COMMENT ON COLUMN variables.type IS 'yes_no, choice or number.';
COMMENT ON COLUMN variables.choices IS 'The values that a choice can take.';
COMMENT ON COLUMN variables.meaning IS 'The question that it answers.';
COMMENT ON COLUMN variables.declared_by IS 'The account that declared it.';
COMMENT ON COLUMN variables.declared_at IS 'When.';

CREATE TABLE variable_answers (
    answer_id   bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    cited_id    text COLLATE "C" NOT NULL REFERENCES issued_event_ids,
    answers     jsonb NOT NULL,
    article_id  text COLLATE "C" REFERENCES articles ON DELETE SET NULL,
    answered_by text NOT NULL,
    answered_at timestamptz NOT NULL DEFAULT clock_timestamp(),
    undone_by   text,
    undone_at   timestamptz
);
CREATE INDEX ON variable_answers (cited_id);
CREATE INDEX ON variable_answers (article_id);
COMMENT ON TABLE variable_answers IS 'Each time that a person coded variables of an event. event_answers has those that stand.';
COMMENT ON COLUMN variable_answers.answer_id IS 'Number of the answer.';
COMMENT ON COLUMN variable_answers.cited_id IS 'The event''s id at that time. The answer goes wherever event_ids says that it went.';
COMMENT ON COLUMN variable_answers.answers IS 'The values that were changed, by variable. Null takes an answer back.';
COMMENT ON COLUMN variable_answers.article_id IS 'The article that was open, if it was given in the checking queue.';
COMMENT ON COLUMN variable_answers.answered_by IS 'The login or account that gave it.';
COMMENT ON COLUMN variable_answers.answered_at IS 'When.';
COMMENT ON COLUMN variable_answers.undone_by IS 'The login that undid it. Null if none has.';
COMMENT ON COLUMN variable_answers.undone_at IS 'When it was undone.';

CREATE VIEW event_answers AS
SELECT * FROM (
    SELECT DISTINCT ON (event_id, variable) event_id, variable, value, answered_by, answered_at
    FROM (SELECT DISTINCT ON (cited_id, variable) cited_id, variable, value, answer_id, answered_by, answered_at
          FROM variable_answers, jsonb_each(answers) AS _ (variable, value) WHERE undone_at IS NULL
          ORDER BY cited_id, variable, answer_id DESC) AS latest
    JOIN issued_event_ids USING (cited_id) JOIN event_reports USING (report_id)
    WHERE event_id IS NOT NULL
    ORDER BY event_id, variable, cited_id = event_id AND value <> 'null' DESC, answer_id DESC
) AS standing WHERE value <> 'null';
COMMENT ON VIEW event_answers IS 'People''s answers, for each event of today and variable. Of merged events, that of the id which stayed wins, and else the latest.';
COMMENT ON COLUMN event_answers.event_id IS 'The event, of any status.';
COMMENT ON COLUMN event_answers.variable IS 'The variable.';
COMMENT ON COLUMN event_answers.value IS 'True or false, a choice, or a number.';
COMMENT ON COLUMN event_answers.answered_by IS 'The login or account that gave it.';
COMMENT ON COLUMN event_answers.answered_at IS 'When.';

-- Filling them in ---------------------------------------------------------------------------------

-- Apart from event_reports, whose rows every merge reads and rewrites.
CREATE TABLE report_vectors (
    report_id bigint PRIMARY KEY REFERENCES event_reports ON DELETE CASCADE,
    vector    bytea NOT NULL
);
COMMENT ON TABLE report_vectors IS 'What the coder made of each report, from which variables are predicted.';
COMMENT ON COLUMN report_vectors.report_id IS 'The report. Vectors of different coders cannot be compared.';
COMMENT ON COLUMN report_vectors.vector IS '16-bit floats, little-endian.';

CREATE TABLE variable_classifiers (
    variable   text PRIMARY KEY REFERENCES variables ON DELETE CASCADE,
    coder      text NOT NULL,
    classes    jsonb NOT NULL,
    weights    bytea NOT NULL,
    score      jsonb NOT NULL,
    trained_by text NOT NULL,
    trained_at timestamptz NOT NULL DEFAULT clock_timestamp()
);
COMMENT ON TABLE variable_classifiers IS 'The logistic regressions that fill variables in.';
COMMENT ON COLUMN variable_classifiers.variable IS 'The variable.';
COMMENT ON COLUMN variable_classifiers.coder IS 'Version of the coder whose vectors it reads.';
COMMENT ON COLUMN variable_classifiers.classes IS 'The values that it can predict.';
COMMENT ON COLUMN variable_classifiers.weights IS '32-bit floats, little-endian, with a column for each of those.';
COMMENT ON COLUMN variable_classifiers.score IS 'How it did in cross-validation.';
COMMENT ON COLUMN variable_classifiers.trained_by IS 'The account that asked for it.';
COMMENT ON COLUMN variable_classifiers.trained_at IS 'When it learnt.';

CREATE TABLE variable_predictions (
    event_id    text COLLATE "C" NOT NULL,
    variable    text NOT NULL REFERENCES variable_classifiers ON DELETE CASCADE,
    value       jsonb NOT NULL,
    probability double precision NOT NULL,
    PRIMARY KEY (event_id, variable)
);
COMMENT ON TABLE variable_predictions IS 'What the classifiers say, also where a person''s answer overrules it.';
COMMENT ON COLUMN variable_predictions.event_id IS 'The event.';
COMMENT ON COLUMN variable_predictions.variable IS 'The variable.';
COMMENT ON COLUMN variable_predictions.value IS 'The value that it chose.';
COMMENT ON COLUMN variable_predictions.probability IS 'Its probability.';

CREATE VIEW event_variables AS
SELECT event_id, variable, coalesce(answer.value, prediction.value) #>> '{}' AS value,
       CASE WHEN answer.value IS NULL THEN 'predicted' ELSE 'person' END AS basis,
       CASE WHEN answer.value IS NULL THEN probability ELSE 1 END AS probability
FROM event_answers AS answer FULL JOIN variable_predictions AS prediction USING (event_id, variable)
WHERE event_id IN (SELECT event_id FROM events);
COMMENT ON VIEW event_variables IS 'One row for each event and variable that has a value.';
COMMENT ON COLUMN event_variables.event_id IS 'The event.';
COMMENT ON COLUMN event_variables.variable IS 'The variable.';
COMMENT ON COLUMN event_variables.value IS 'As text: true or false, a choice, or a number.';
COMMENT ON COLUMN event_variables.basis IS 'person or predicted.';
COMMENT ON COLUMN event_variables.probability IS 'That the value is right, by the classifier. 1 for a person''s answer.';
