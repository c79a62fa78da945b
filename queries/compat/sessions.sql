-- Sessions without a tombstone. One that is not active is being deleted.
SELECT workspace_name AS workspace, name, is_active, configuration, metadata, internal_metadata,
       created_at
FROM {{schema}}.sessions
WHERE {{in_workspace}}
  AND {{in_tenant}} -- if sessions.tenant_id
  AND deleted_at IS NULL AND workspace_name NOT IN {{dead_workspaces}} -- if tombstones
