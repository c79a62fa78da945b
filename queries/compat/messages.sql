-- Live messages. From 3.5 a tombstone on the session, author or workspace hides them too.
-- To step through one session, say `session BETWEEN x AND x ORDER BY session, id`. With `=`, a planner
-- that knows of few sessions walks the index on id instead, through every other session.
-- A query that says so is planned with sorts off.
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
