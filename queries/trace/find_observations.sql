-- One pass over the observations: how many have the text, which to show, and in which drawers.
-- switches :live_only :newest
WITH hit AS MATERIALIZED (
  SELECT id, workspace, observer, observed, created_at, deleted_at IS NOT NULL AS deleted,
         {{match/whole}} AS whole
  FROM {{all_observations}} d
  WHERE {{match/loosely}}
    AND id = ANY (CAST(:among_observations AS text[])) -- if :among_observations
    AND deleted_at IS NULL -- if :live_only
    AND {{scope/holds_observation}}
)
SELECT count(*) FILTER (WHERE whole) AS total,
       count(*) FILTER (WHERE NOT whole) AS set_aside,
       ARRAY(SELECT id FROM hit WHERE whole
             ORDER BY created_at DESC, id COLLATE "C" -- if :newest
             ORDER BY deleted, created_at, id COLLATE "C" -- unless :newest
             LIMIT :limit) AS found,
       ARRAY(SELECT jsonb_build_array(workspace, observer, observed, count(*))
             FROM hit WHERE whole AND NOT deleted GROUP BY workspace, observer, observed
       ) AS holders
FROM hit
