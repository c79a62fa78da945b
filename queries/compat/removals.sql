-- Observations that a dream removed, with the text that 3.6 keeps. created_at is the removal's.
-- if dream_history
SELECT c.conclusion_id AS id, run.workspace, run.observer, run.observed, c.session_name AS session,
       c.level, c.content, c.replaced_by, c.created_at
FROM {{schema}}.dream_run_changes c JOIN {{dream_runs}} run ON run.id = c.run_id
WHERE c.kind = 'removed' AND c.conclusion_id IS NOT NULL AND c.content IS NOT NULL
  AND c.tenant_id = :tenant -- if dream_run_changes.tenant_id
  AND (run.workspace, coalesce(c.session_name, '')) NOT IN {{dead_sessions}} -- if tombstones
-- end
-- unless dream_history
SELECT '' AS id, '' AS workspace, '' AS observer, '' AS observed, '' AS session, '' AS level,
       '' AS content, '' AS replaced_by, now() AS created_at
WHERE false
-- end
