-- The tenant's queue items. They name no tenant unless MULTI_TENANT is on; then the workspace
-- decides, if only this tenant has one of that name.
SELECT id, workspace_name AS workspace, message_id, task_type, work_unit_key, payload, processed,
       error, created_at
FROM {{schema}}.queue
WHERE {{in_workspace}}
  -- if shared_queue
  AND (tenant_id = :tenant
       OR tenant_id IS NULL AND workspace_name IN (
            SELECT name FROM {{schema}}.workspaces GROUP BY name
            HAVING bool_and(tenant_id = :tenant)))
  -- end
