-- Event articles by week and source, beside the articles in which one could have been found.
-- A week with no articles is a gap in the archive, not a quiet week.
SELECT date_trunc('week', published_on::timestamp)::date AS week,
       source,
       sum(articles - unclassified) AS classified_articles,
       sum(event_articles) AS event_articles
FROM coverage
GROUP BY week, source
ORDER BY week, source;
