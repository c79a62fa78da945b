-- One row per batch that the deriver wrote observations from, deleted ones included.
SELECT workspace, session, observed, batch, min(created_at) AS derived_at
FROM {{all_observations}} d
WHERE batch -> 0 IS NOT NULL AND is_original
GROUP BY batch, workspace, session, observed
