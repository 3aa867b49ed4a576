-- The events that most articles report, reprints aside, each with its surest sentence.
SELECT event_id, event_date, kind, country, place, size_text,
       article_count - reprint_count AS original_articles, sources, evidence
FROM event_details
ORDER BY original_articles DESC, event_id
LIMIT 20;
