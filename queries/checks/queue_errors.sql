-- Failed queue items. Errors that differ only in addresses and numbers come as one row.
-- A long one loses its middle, which no report shows: a key that is cut in two cannot be masked.
SELECT q.workspace, task_type,
       min(CASE WHEN length(error) > 5000 THEN left(error, 4000) || ' ... ' || right(error, 995)
                ELSE error END COLLATE "C") AS error,
       count(*) AS items,
       min(q.created_at) AS first_at, max(q.created_at) AS last_at,
       (array_agg(q.id ORDER BY q.id DESC))[1:5] AS item_ids,
       (array_remove(array_agg(m.public_id ORDER BY q.id DESC), NULL))[1:5] AS message_ids
FROM (SELECT * FROM {{queue}} q WHERE processed AND error IS NOT NULL AND {{scope/in_window}}) q
LEFT JOIN LATERAL (SELECT * FROM {{messages by key}} m WHERE m.id = q.message_id OFFSET 0) m ON true
WHERE true
  AND coalesce(m.session, q.payload ->> 'session_name') = :session -- if :session
  AND coalesce(m.peer, q.payload ->> 'observed') = :peer -- if :peer
GROUP BY 1, 2, regexp_replace(left(error, 600), '0x[0-9a-f]+|[0-9]+', '', 'g') COLLATE "C"
ORDER BY q.workspace COLLATE "C", 2, 6 DESC, 3
