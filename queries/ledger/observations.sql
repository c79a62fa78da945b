-- The newest observations in scope, and older ones that wait for a vector, without their text.
WITH chosen AS (
  (SELECT * FROM (SELECT * FROM {{scope/observations}} d OFFSET 0) d ORDER BY created_at DESC, id LIMIT :most)
  -- if :since
  UNION ALL
  (SELECT * FROM {{observations}} d
   WHERE created_at < :since AND {{state/vector_is_stuck}} AND {{scope/holds_card}} LIMIT :most)
  -- end
)
SELECT id, workspace, observer, observed, session, created_at, octet_length(content) AS bytes,
       hashtextextended(content, 0) AS fingerprint, lacks_vector, {{state/vector_is_stuck}} AS is_stuck,
       CASE WHEN copied_from IS NOT NULL THEN 'copy'
            WHEN level <> 'explicit' OR batch = '[]' THEN 'dream' WHEN batch IS NULL THEN 'api'
            ELSE 'deriver' END AS origin
FROM chosen d
ORDER BY created_at, id COLLATE "C"
