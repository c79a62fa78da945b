-- The dreams that 3.6 recorded. None where the table is missing or may not be read.
-- if readable.dream_runs
SELECT id, workspace_name AS workspace, observer, observed, status, started_at
FROM {{schema}}.dream_runs
WHERE true
  AND tenant_id = :tenant -- if dream_runs.tenant_id
  AND workspace_name = :workspace -- if :workspace
  -- if tombstones
  AND (workspace_name, observer) IN (SELECT workspace, name FROM {{peers}} p)
  AND (workspace_name, observed) IN (SELECT workspace, name FROM {{peers}} p)
  -- end
-- end
-- unless readable.dream_runs
SELECT '' AS id, '' AS workspace, '' AS observer, '' AS observed, '' AS status, now() AS started_at
WHERE false
-- end
