-- Sessions with a tombstone, for NOT IN: that is hashed once, even inside a lookup.
SELECT workspace_name, name FROM {{schema}}.sessions
WHERE deleted_at IS NOT NULL
  AND {{in_tenant}} -- if sessions.tenant_id
