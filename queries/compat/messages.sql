-- Live messages. From 3.5 a tombstone on the session, author or workspace hides them too.
-- To step through one session, say `ORDER BY seq_in_session LIMIT`. Such a query is planned with sorts
-- off, which leaves it one index. Those on id lead through other sessions, or other workspaces.
-- It must not also order a whole table by an indexed column, or that index is read from end to end.
SELECT id, public_id, workspace_name AS workspace, session_name AS session, peer_name AS peer,
       content, token_count, seq_in_session, metadata, created_at
FROM {{schema}}.messages
WHERE {{in_workspace}}
  AND {{in_tenant}} -- if messages.tenant_id
  AND deleted_at IS NULL -- if messages.deleted_at
  -- if tombstones
  AND workspace_name NOT IN {{dead_workspaces}}
  AND (workspace_name, session_name) NOT IN {{dead_sessions}}
  AND (workspace_name, peer_name) NOT IN {{dead_peers}}
  -- end
