-- Full-text search. Keep the to_tsvector expression as it is, so that its index is used.
SELECT published_on, kind, text
FROM event_sentences
WHERE to_tsvector('english', text) @@ websearch_to_tsquery('english', 'strike or march')
  AND NOT is_reprint
ORDER BY probability DESC
LIMIT 20;
