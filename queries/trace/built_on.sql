-- What dreams concluded from some observations.
SELECT id FROM {{built_on}} d ORDER BY created_at, id COLLATE "C" LIMIT :limit
