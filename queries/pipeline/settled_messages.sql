-- Messages per session and speaker that are no longer waiting in the queue, or for it.
SELECT workspace, session, peer, count(*) AS messages
FROM {{scope/messages}} m
WHERE NOT EXISTS (SELECT FROM {{state/items}} q WHERE q.message_id = m.id AND q.pending)
  AND NOT EXISTS (SELECT FROM {{unqueued_imports}} held WHERE held.public_id = m.public_id) -- if ingest
GROUP BY 1, 2, 3
