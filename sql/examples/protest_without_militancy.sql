-- The latest protests and strikes, leaving out bombings, group clashes and reprints.
SELECT published_on, source, kind, text
FROM event_sentences
WHERE kind IN ('demonstration', 'industrial_action') AND NOT is_reprint
ORDER BY published_on DESC NULLS LAST, article_id, position
LIMIT 20;
