-- Unprocessed queue items, by the unit that the deriver claims. The batch gate opens when a
-- unit's tokens reach :gate.
WITH item AS (
  SELECT q.id, q.work_unit_key, q.workspace, q.task_type, q.created_at,
         coalesce(m.session, q.payload ->> 'session_name') AS session,
         coalesce(q.payload ->> 'observed', m.peer) AS peer,
         coalesce(sum(m.token_count) OVER (PARTITION BY q.work_unit_key ORDER BY q.id), 0) AS tokens
  FROM {{queue}} q
  LEFT JOIN LATERAL (SELECT * FROM {{messages by key}} m WHERE m.id = q.message_id OFFSET 0) m ON true
  WHERE NOT q.processed AND q.task_type <> 'reconciler'
), unit AS (
  SELECT work_unit_key AS key, workspace, task_type, min(session) AS session, min(peer) AS peer,
         count(*) AS items, min(id) AS first_item, max(tokens) AS tokens,
         min(created_at) AS oldest, max(created_at) AS newest,
         min(created_at) FILTER (WHERE tokens >= :gate) AS filled_at
  FROM item
  GROUP BY 1, 2, 3
)
SELECT unit.*,
       -- if active_queue_sessions
       (SELECT max(last_updated) FROM {{schema}}.active_queue_sessions a WHERE a.work_unit_key = key)
       -- end
       NULL -- unless active_queue_sessions
       AS claimed_at,
       key NOT IN (SELECT work_unit_key FROM {{schema}}.queue_item_batches) -- if queue_item_batches
       false -- unless queue_item_batches
       AS lacks_batch_row
FROM unit
WHERE true
  AND session = :session -- if :session
  AND peer = :peer -- if :peer
ORDER BY oldest, first_item
