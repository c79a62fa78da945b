-- The dreams that 3.6 recorded. None where the table is missing or may not be read.
-- if readable.dream_runs
SELECT id, workspace_name AS workspace, observer, observed, status, started_at
FROM {{schema}}.dream_runs
WHERE {{in_workspace}}
  AND {{in_tenant}} -- if dream_runs.tenant_id
  -- if tombstones
  AND workspace_name NOT IN {{dead_workspaces}}
  AND (workspace_name, observer) NOT IN {{dead_peers}}
  AND (workspace_name, observed) NOT IN {{dead_peers}}
  -- end
-- end
-- unless readable.dream_runs
SELECT '' AS id, '' AS workspace, '' AS observer, '' AS observed, '' AS status, now() AS started_at
WHERE false
-- end
