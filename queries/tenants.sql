-- Tenants that own a workspace.
SELECT DISTINCT tenant_id FROM {{schema}}.workspaces ORDER BY 1
