-- The newest observations about a peer, from the first that may withdraw something, oldest first.
WITH recent AS MATERIALIZED (
  SELECT id, content, level, created_at FROM {{observations}} d
  WHERE observed = :observed ORDER BY created_at DESC LIMIT :newest
)
SELECT array_agg(id ORDER BY id COLLATE "C") AS ids, content, max(created_at) AS created_at,
       bool_or(level = 'explicit') AS is_explicit
FROM recent
WHERE created_at >= (SELECT min(created_at) FROM recent
                     WHERE {{match/lowered}} LIKE ANY (CAST(:hints AS bytea[])))
GROUP BY content
ORDER BY 3, content COLLATE "C"
