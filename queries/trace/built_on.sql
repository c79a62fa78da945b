-- What dreams concluded from some observations.
SELECT id FROM {{observations}} d
WHERE level <> 'explicit' AND observed = ANY (CAST(:observed AS text[])) AND {{rests_on_any}}
ORDER BY created_at, id COLLATE "C"
LIMIT :limit
