-- Observations, soft-deleted ones included. `batch` is the speaker's message ids, or from 2.4
-- [first, last] ranges; dreams write an empty list and the API writes none. A row that Honcho copied
-- into a scope has `copied_from`, the original's batch, and the time of the copying.
SELECT id, workspace_name AS workspace, observer, observed, session_name AS session, content,
       level, times_derived, created_at, deleted_at, sync_state, sync_attempts,
       embedding IS NULL AS lacks_vector, -- if vector_column
       false AS lacks_vector, -- unless vector_column
       internal_metadata, source_ids, internal_metadata -> 'message_ids' AS batch,
       internal_metadata ->> 'copied_from' AS copied_from,
       -- The planner expects this of most rows, and `copied_from IS NULL` of hardly any.
       (internal_metadata ? 'copied_from') IS NOT TRUE AS is_original
FROM {{schema}}.documents
WHERE {{in_workspace}}
  AND {{in_tenant}} -- if documents.tenant_id
  -- if tombstones
  AND workspace_name NOT IN {{dead_workspaces}}
  AND (workspace_name, observer) NOT IN {{dead_peers}}
  AND (workspace_name, observed) NOT IN {{dead_peers}}
  AND (workspace_name, coalesce(session_name, '')) NOT IN {{dead_sessions}}
  -- end
