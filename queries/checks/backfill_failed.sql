-- For each scope, the sessions in it whose earlier observations Honcho failed to copy.
SELECT p.workspace, p.name AS scope, array_agg(job.key ORDER BY job.key COLLATE "C") AS sessions
FROM (SELECT * FROM {{peers}} p WHERE is_scope) p
CROSS JOIN LATERAL jsonb_each(CASE jsonb_typeof(p.internal_metadata -> 'backfill_status')
                              WHEN 'object' THEN p.internal_metadata -> 'backfill_status' END) job
WHERE job.value ->> 'state' = 'failed'
  AND (p.workspace, job.key, p.name) IN (SELECT workspace, session, peer FROM {{members}} m
                                         WHERE active AND is_scope)
  AND job.key = :session -- if :session
  AND (p.workspace, job.key) IN (SELECT workspace, session FROM {{members}} m WHERE peer = :peer) -- if :peer
GROUP BY 1, 2
ORDER BY p.workspace COLLATE "C", p.name COLLATE "C"
