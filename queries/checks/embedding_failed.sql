-- Rows that will not get a vector by waiting.
WITH stuck AS (
  SELECT workspace, 'message' AS kind, message AS id, created_at
  FROM {{embeddings}} e
  WHERE sync_state IN ('failed', 'pending') AND {{scope/in_window}}
    AND (sync_state = 'failed'
         OR sync_attempts > 0 AND created_at < CAST(:as_of AS timestamptz) - interval '4 hours')
    AND session = :session -- if :session
    AND peer = :peer -- if :peer
  UNION ALL
  SELECT workspace, 'observation', id, created_at
  FROM {{scope/observations}} d
  WHERE sync_state IN ('failed', 'pending') AND {{state/vector_is_stuck}}
)
SELECT workspace, kind, count(DISTINCT id) AS rows, max(created_at) AS last_at,
       (array_agg(DISTINCT id COLLATE "C"))[1:5] AS examples
FROM stuck
GROUP BY 1, 2
ORDER BY workspace COLLATE "C", kind
