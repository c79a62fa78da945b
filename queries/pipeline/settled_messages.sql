-- Messages per session and speaker that are no longer waiting in the queue.
SELECT workspace, session, peer, count(*) AS messages
FROM {{scope/messages}} m
WHERE NOT EXISTS (SELECT FROM {{state/items}} q WHERE q.message_id = m.id AND q.pending)
GROUP BY 1, 2, 3
