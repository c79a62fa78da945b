-- Those of some observations that have no embedding yet, so that no search finds them.
SELECT id FROM {{observations}} d
WHERE id = ANY (CAST(:ids AS text[])) AND sync_state IN ('failed', 'pending')
