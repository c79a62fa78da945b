-- What decides whether each drawer dreams. Like Honcho, it counts soft-deleted observations.
WITH drawer AS (
  SELECT workspace, observer, observed, count(*) AS explicit, max(created_at) AS written_at,
         max(ARRAY[date_part('epoch', created_at)::bigint::text, session] COLLATE "C") AS newest,
         max(created_at) FILTER (WHERE batch IS NOT NULL) AS derived_at
  FROM {{all_observations}} d
  WHERE level = 'explicit'
    AND :peer IN (observer, observed) -- if :peer
  GROUP BY 1, 2, 3
), posted AS MATERIALIZED (
  -- What the API added after the deriver last wrote there.
  SELECT workspace, observer, observed, count(*) AS posted_since
  FROM {{all_observations}} d JOIN drawer USING (workspace, observer, observed)
  WHERE level = 'explicit' AND batch IS NULL AND created_at > coalesce(derived_at, '-infinity')
  GROUP BY 1, 2, 3
)
SELECT workspace, observer, observed, explicit, c.dream, newest[2] AS last_session,
       coalesce(posted_since, 0) AS posted_since,
       greatest(written_at, said.last_at) AS active_at,
       (workspace, observer, observed) IN (
         SELECT workspace, coalesce(payload ->> 'observer', ''), coalesce(payload ->> 'observed', '')
         FROM {{queue}} q WHERE task_type = 'dream' AND NOT processed
       ) IS TRUE AS queued
FROM drawer
LEFT JOIN posted USING (workspace, observer, observed)
LEFT JOIN {{collections}} c USING (workspace, observer, observed)
LEFT JOIN (SELECT workspace, peer AS observed, max(created_at) AS last_at FROM {{messages}} m
           WHERE created_at <= :as_of GROUP BY 1, 2) said USING (workspace, observed)
ORDER BY workspace COLLATE "C", observer COLLATE "C", observed COLLATE "C"
