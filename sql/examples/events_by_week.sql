-- The last five years' events by country and week, for each 1,000 articles of the outlets that
-- cover the country. A week with no such article is a gap in the archive, so its rate is null.
SELECT week, country, events, covering_articles,
       round(1000.0 * events / nullif(covering_articles, 0), 1) AS events_per_1000_articles,
       possible_events
FROM weekly_counts
WHERE week > (SELECT max(published_on) - interval '5 years' FROM articles)
ORDER BY country, week;
