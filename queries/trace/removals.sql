-- What dreams removed that has the text, or one of :ids, newest first, and what took its place.
-- switches :pattern
WITH hit AS MATERIALIZED (
  SELECT *, count(*) OVER () AS total, {{match/regex_hit}} AS regex_hit
  FROM {{removals}} r
  WHERE {{match/exactly}} AND {{scope/holds_observation}} -- if :pattern
  WHERE id = ANY (CAST(:ids AS text[])) -- unless :pattern
  ORDER BY created_at DESC, id COLLATE "C"
  LIMIT :limit
)
SELECT hit.*, coalesce(d.content, later.content) AS replacement,
       d.id IS NOT NULL AND d.deleted_at IS NULL AS replacement_is_live
FROM hit
LEFT JOIN LATERAL (SELECT * FROM {{all_observations by key}} d
                   WHERE d.id = hit.replaced_by OFFSET 0) d ON true
LEFT JOIN (SELECT id, min(content) AS content FROM {{removals}} r
           WHERE id IN (SELECT replaced_by FROM hit) GROUP BY 1) later ON later.id = hit.replaced_by
ORDER BY hit.created_at DESC, hit.id COLLATE "C"
