-- Imported messages that have waited to be queued since before :before.
SELECT m.workspace, count(*) AS messages, min(imported_at) AS oldest, max(imported_at) AS newest,
       (array_agg(m.public_id ORDER BY m.id))[1:5] AS examples
FROM {{unqueued_imports}} held,
LATERAL (SELECT * FROM {{scope/messages by key}} m WHERE m.public_id = held.public_id OFFSET 0) m
WHERE imported = 'pending' AND imported_at < :before
GROUP BY 1
ORDER BY m.workspace COLLATE "C"
