-- For the filter on an outlet, which would otherwise read every article.
CREATE INDEX articles_by_outlet ON articles (lower(source)) INCLUDE (source, article_id);

CREATE TABLE model_tallies AS
SELECT classified_by, sum(articles)::int AS articles FROM article_tallies GROUP BY 1;
COMMENT ON TABLE model_tallies IS 'article_tallies, for each model.';
CALL copy_meanings('article_tallies', 'model_tallies');

COMMENT ON COLUMN event_tallies.facet IS 'day, month, place, forms or issues, and the last three also "by year", with its first day as event_date. The columns of the others are null. Small places are gathered, with the place_precision square.';
TRUNCATE event_tallies, event_changes;
INSERT INTO event_changes SELECT change.* FROM events, event_change(events, 1) AS change;
