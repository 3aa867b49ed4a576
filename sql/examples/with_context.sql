-- Event sentences between their neighbours, for checking by eye.
SELECT event.title, before.text AS before, event.text AS event, after.text AS after
FROM event_sentences AS event
LEFT JOIN sentences AS before
       ON before.article_id = event.article_id AND before.position = event.position - 1
LEFT JOIN sentences AS after
       ON after.article_id = event.article_id AND after.position = event.position + 1
WHERE NOT event.is_reprint
ORDER BY event.article_id, event.position
LIMIT 20;
