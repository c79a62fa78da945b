-- Observations, soft-deleted ones included. `batch` is the speaker's message ids, or from 2.4
-- [first, last] ranges; dreams write an empty list and the API writes none.
SELECT id, workspace_name AS workspace, observer, observed, session_name AS session, content,
       level, times_derived, created_at, deleted_at, sync_state, sync_attempts,
       internal_metadata, source_ids, internal_metadata -> 'message_ids' AS batch
FROM {{schema}}.documents
WHERE true
  AND tenant_id = :tenant -- if documents.tenant_id
  AND workspace_name = :workspace -- if :workspace
  -- if tombstones
  AND (workspace_name, observer) IN (SELECT workspace, name FROM {{peers}} p)
  AND (workspace_name, observed) IN (SELECT workspace, name FROM {{peers}} p)
  AND (session_name IS NULL
       OR (workspace_name, session_name) IN (SELECT workspace, name FROM {{sessions}} s))
  -- end
