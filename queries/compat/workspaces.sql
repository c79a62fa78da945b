-- Live workspaces of the tenant, narrowed by -w.
SELECT name, configuration, metadata
FROM {{schema}}.workspaces
WHERE true
  AND {{in_tenant}} -- if workspaces.tenant_id
  AND name = :workspace -- if :workspace
  AND deleted_at IS NULL -- if tombstones
