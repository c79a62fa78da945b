-- Peers with a tombstone, for NOT IN: that is hashed once, even inside a lookup.
SELECT workspace_name, name FROM {{schema}}.peers
WHERE deleted_at IS NOT NULL
  AND {{in_tenant}} -- if peers.tenant_id
