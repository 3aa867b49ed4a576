-- Event articles by month and source, beside the classified articles, both without reprints.
-- Undated articles have a null month.
SELECT start_of('month', published_on) AS month,
       source,
       count(*) AS articles,
       count(*) FILTER (WHERE is_event_article) AS event_articles
FROM articles
WHERE duplicate_of IS NULL AND is_event_article IS NOT NULL
GROUP BY month, source
ORDER BY month, source;
