-- The latest protests and strikes, leaving out bombings and group clashes.
SELECT published_on, source, kind, text
FROM event_sentences
WHERE kind IN ('demonstration', 'industrial_action')
ORDER BY published_on DESC NULLS LAST, article_id, position
LIMIT 20;
