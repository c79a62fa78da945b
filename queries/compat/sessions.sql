-- Sessions without a tombstone. One that is not active is being deleted.
SELECT workspace_name AS workspace, name, is_active, configuration, metadata, internal_metadata,
       created_at
FROM {{schema}}.sessions
WHERE true
  AND tenant_id = :tenant -- if sessions.tenant_id
  AND workspace_name = :workspace -- if :workspace
  AND deleted_at IS NULL AND workspace_name IN (SELECT name FROM {{workspaces}} w) -- if tombstones
