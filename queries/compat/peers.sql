-- Live peers. Honcho reserves the prefix "scope." for observers of its own.
SELECT workspace_name AS workspace, name, configuration, internal_metadata, created_at,
       starts_with(name, 'scope.') AS is_scope
FROM {{schema}}.peers
WHERE {{in_workspace}}
  AND {{in_tenant}} -- if peers.tenant_id
  AND deleted_at IS NULL AND workspace_name NOT IN {{dead_workspaces}} -- if tombstones
