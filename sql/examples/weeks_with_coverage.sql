-- Event articles by week and source, beside the articles in which one could have been found, both
-- without reprints. A week with no articles is a gap in the archive, so its count is null.
SELECT week, source, sum(classified) AS classified_articles,
       CASE WHEN sum(classified) > 0 THEN sum(found) END AS event_articles
FROM (SELECT start_of('week', published_on), source, 0, 0 FROM coverage
      UNION ALL
      SELECT start_of('week', published_on), source, 1, is_event_article::int FROM articles
      WHERE duplicate_of IS NULL AND is_event_article IS NOT NULL
     ) AS counted (week, source, classified, found)
GROUP BY week, source
ORDER BY week, source;
