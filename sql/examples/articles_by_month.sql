-- Event articles by month and source, beside all articles. Undated articles have a null month.
SELECT date_trunc('month', published_on)::date AS month,
       source,
       count(*) AS articles,
       count(*) FILTER (WHERE is_event_article) AS event_articles
FROM articles
GROUP BY month, source
ORDER BY month, source;
