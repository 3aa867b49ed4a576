ALTER TABLE predictions ADD is_screened_out boolean NOT NULL DEFAULT false;
COMMENT ON COLUMN predictions.is_screened_out IS 'Whether the screen of words stopped it, so that the network never saw it. The probability is then the screen''s.';

-- Stored articles keep their verdict until they are reclassified: their counts may be published.
ALTER TABLE articles ADD event_score double precision CHECK (event_score BETWEEN 0 AND 1);
COMMENT ON COLUMN articles.event_score IS 'From 0 to 1: how surely its sentences show that it reports an event. Null if it is not classified, or was before there were scores.';
COMMENT ON COLUMN articles.is_event_article IS 'Whether it has an event sentence and its event_score reaches article_threshold. Null if it is not classified: it waits, or the model does not know its language.';
CREATE INDEX event_articles_idx ON articles (article_id) INCLUDE (published_on, duplicate_of)
    WHERE is_event_article;

CREATE TABLE article_threshold (
    threshold double precision NOT NULL CHECK (threshold BETWEEN 0 AND 1),
    set_at    timestamptz NOT NULL DEFAULT now()
);
CREATE UNIQUE INDEX article_threshold_has_one_row ON article_threshold ((true));
INSERT INTO article_threshold VALUES (0.85);
COMMENT ON TABLE article_threshold IS 'One row. Change it with `protestwire threshold`, which also judges the stored articles again.';
COMMENT ON COLUMN article_threshold.threshold IS 'The lowest event_score of an event article.';
COMMENT ON COLUMN article_threshold.set_at IS 'When it was set.';

COMMENT ON TABLE loaded_predictions IS 'The predictions that all_event_sentences shows.';
COMMENT ON COLUMN coverage.event_articles IS 'Those that are event articles.';

CREATE VIEW all_event_sentences AS
SELECT article_id, position, sentences.text, probability, kind::text, model,
       published_on, source, title, url, duplicate_of IS NOT NULL AS is_reprint,
       is_event_article, event_score
FROM loaded_predictions
JOIN predictions USING (article_id, position, model)
-- These always match. As outer joins, they are skipped by queries that use none of their columns.
LEFT JOIN sentences USING (article_id, position)
LEFT JOIN articles USING (article_id);
COMMENT ON VIEW all_event_sentences IS 'Every sentence that the model took for an event, passing mentions in other articles included.';
COMMENT ON COLUMN all_event_sentences.article_id IS 'The article.';
COMMENT ON COLUMN all_event_sentences.position IS 'Place in the article, from 0.';
COMMENT ON COLUMN all_event_sentences.text IS 'The sentence.';
COMMENT ON COLUMN all_event_sentences.probability IS 'The model''s probability that this is an event sentence.';
COMMENT ON COLUMN all_event_sentences.kind IS 'demonstration, industrial_action, group_clash or armed_militancy. Null if the model learnt no kinds.';
COMMENT ON COLUMN all_event_sentences.model IS 'Model version: its name and the start of its checksum.';
COMMENT ON COLUMN all_event_sentences.published_on IS 'Day of the article, which need not be that of the event. Null if unknown.';
COMMENT ON COLUMN all_event_sentences.source IS 'The outlet.';
COMMENT ON COLUMN all_event_sentences.title IS 'The article''s headline.';
COMMENT ON COLUMN all_event_sentences.url IS 'The article''s address.';
COMMENT ON COLUMN all_event_sentences.is_reprint IS 'Whether the article reprints another; see articles.duplicate_of.';
COMMENT ON COLUMN all_event_sentences.is_event_article IS 'Whether event_sentences shows it.';
COMMENT ON COLUMN all_event_sentences.event_score IS 'The article''s score.';

CREATE OR REPLACE VIEW event_sentences AS
SELECT article_id, position, text, probability, kind, model,
       published_on, source, title, url, is_reprint
FROM all_event_sentences WHERE is_event_article;
COMMENT ON VIEW event_sentences IS 'Sentences that mention a protest event, in event articles. Several may mention the same one.';
