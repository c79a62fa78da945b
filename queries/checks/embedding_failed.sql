-- Rows whose embedding failed for good, or has kept failing for longer than Honcho retries.
WITH stuck AS (
  SELECT workspace, 'message' AS kind, message AS id, sync_state, sync_attempts, created_at
  FROM {{embeddings}} e
  WHERE sync_state IN ('failed', 'pending') AND {{scope/in_window}}
    AND session = :session -- if :session
    AND peer = :peer -- if :peer
  UNION ALL
  SELECT workspace, 'observation', id, sync_state, sync_attempts, created_at
  FROM {{scope/observations}} d
  WHERE sync_state IN ('failed', 'pending')
)
SELECT workspace, kind, count(DISTINCT id) AS rows, max(created_at) AS last_at,
       (array_agg(DISTINCT id COLLATE "C"))[1:5] AS examples
FROM stuck
WHERE sync_state = 'failed'
   OR sync_attempts > 0 AND created_at < CAST(:as_of AS timestamptz) - interval '4 hours'
GROUP BY 1, 2
ORDER BY workspace COLLATE "C", kind
