-- The observations written last.
SELECT id, workspace, observer, observed, session, level, content, times_derived, created_at
FROM {{scope/observations}} d
ORDER BY created_at DESC, id COLLATE "C"
LIMIT :limit
