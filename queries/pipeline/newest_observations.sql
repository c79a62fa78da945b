-- The observations written last. A scope's copies are nothing new.
SELECT id, workspace, observer, observed, session, level, content, times_derived, created_at
FROM {{scope/observations}} d
WHERE is_original
ORDER BY created_at DESC, id COLLATE "C"
LIMIT :limit
