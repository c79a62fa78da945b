-- The pieces of text that match :pattern. The newest observations about one peer settle most
-- lines. The rest get a wide look, at all that is noted about :peers and the newest of all else.
SELECT DISTINCT (regexp_matches(content COLLATE "C", :pattern, 'gi'))[1] AS piece
FROM (
  -- unless :peers
  (SELECT content FROM {{observations}} d
   WHERE observed = :observed ORDER BY created_at DESC LIMIT :newest)
  UNION ALL SELECT name FROM {{peers}} p
  -- end
  -- if :peers
  SELECT content FROM {{observations}} d WHERE observed = ANY (CAST(:peers AS text[]))
  UNION ALL
  SELECT content
  FROM (SELECT observed, content FROM {{observations}} d ORDER BY created_at DESC LIMIT :newest) d
  WHERE observed <> ALL (CAST(:peers AS text[]))
  UNION ALL (SELECT content FROM {{messages}} m ORDER BY id DESC LIMIT :newest)
  -- end
) stored
WHERE content COLLATE "C" ~* :pattern
