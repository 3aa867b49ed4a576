-- The shipped sentence model has changed. Left as they are, the stored articles would make a series
-- of two models, with a step in it at the upgrade. A model that a person promoted stays in use.
INSERT INTO backlog (article_id, stage, characters)
SELECT article_id, 'classify', octet_length(text) FROM articles
WHERE classified_by IN ('minilm-2316ecc0', 'minilm-2be16fa6')
  AND coalesce((SELECT name FROM standing_promotions WHERE task = 'sentences'
                ORDER BY promotion_id DESC LIMIT 1), 'default') = 'default'
ON CONFLICT DO NOTHING;
