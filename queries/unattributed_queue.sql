-- Queue rows without a tenant whose workspace name is both ours and another tenant's.
SELECT count(*) AS items, count(*) FILTER (WHERE error IS NOT NULL) AS failed,
       count(*) FILTER (WHERE NOT processed) AS waiting
FROM {{schema}}.queue q
WHERE q.tenant_id IS NULL
  AND q.workspace_name IN (SELECT name FROM {{schema}}.workspaces GROUP BY name
                           HAVING count(*) > 1 AND bool_or(tenant_id = :tenant))
  AND {{in_workspace}}
