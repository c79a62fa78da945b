-- A message has one row per chunk, stamped by the server when the message arrived.
SELECT message_id AS message, workspace_name AS workspace, session_name AS session,
       peer_name AS peer, sync_state, sync_attempts, created_at
FROM {{schema}}.message_embeddings
WHERE {{in_workspace}}
  AND {{in_tenant}} -- if message_embeddings.tenant_id
