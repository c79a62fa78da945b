-- Live peers. Honcho reserves the prefix "scope." for observers of its own.
SELECT workspace_name AS workspace, name, configuration, internal_metadata, created_at,
       starts_with(name, 'scope.') AS is_scope
FROM {{schema}}.peers
WHERE true
  AND tenant_id = :tenant -- if peers.tenant_id
  AND workspace_name = :workspace -- if :workspace
  AND deleted_at IS NULL AND workspace_name IN (SELECT name FROM {{workspaces}} w) -- if tombstones
