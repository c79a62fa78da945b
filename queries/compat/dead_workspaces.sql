-- Workspaces with a tombstone, for NOT IN.
SELECT name FROM {{schema}}.workspaces
WHERE deleted_at IS NOT NULL
  AND {{in_tenant}} -- if workspaces.tenant_id
