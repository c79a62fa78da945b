-- The newest observations about some peers that were derived more than once.
SELECT id, observed, content, created_at
FROM {{observations}} d
WHERE observed = ANY (:peers) AND times_derived > 1
ORDER BY created_at DESC, id COLLATE "C"
LIMIT :most
