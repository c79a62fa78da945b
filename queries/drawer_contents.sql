-- The newest observations of one drawer.
SELECT id, workspace, observer, observed, session, level, content, times_derived, created_at,
       copied_from
FROM {{scope/observations}} d
WHERE observer = :observer AND observed = :observed
ORDER BY created_at DESC, id COLLATE "C"
LIMIT :limit
