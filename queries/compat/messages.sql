-- Live messages. From 3.5 a tombstone on the session, author or workspace hides them too.
SELECT id, public_id, workspace_name AS workspace, session_name AS session, peer_name AS peer,
       content, token_count, seq_in_session, metadata, created_at
FROM {{schema}}.messages
WHERE true
  AND tenant_id = :tenant -- if messages.tenant_id
  AND workspace_name = :workspace -- if :workspace
  AND deleted_at IS NULL -- if messages.deleted_at
  -- if tombstones
  AND (workspace_name, session_name) IN (SELECT workspace, name FROM {{sessions}} s)
  AND (workspace_name, peer_name) IN (SELECT workspace, name FROM {{peers}} p)
  -- end
