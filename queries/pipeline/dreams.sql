-- What decides whether each drawer dreams. Like Honcho, it counts soft-deleted observations.
-- With :due, only drawers with that many new ones, and none since :idle_since.
WITH per_session AS MATERIALIZED (
  SELECT workspace, observer, observed, session, count(*) AS explicit, max(created_at) AS written_at,
         max(created_at) FILTER (WHERE batch IS NOT NULL) AS derived_at
  FROM {{all_observations}} d
  WHERE level = 'explicit'
    AND {{scope/holds_card}}
  GROUP BY 1, 2, 3, 4
), drawer AS MATERIALIZED (
  SELECT d.*, undreamt, c.dream ->> 'last_dream_at' AS dreamt
  FROM (SELECT workspace, observer, observed, sum(explicit) AS explicit, max(written_at) AS written_at,
               coalesce(max(derived_at), '-infinity') AS derived_at,
               (array_agg(session ORDER BY written_at DESC, session COLLATE "C" DESC))[1] AS last_session
        FROM per_session GROUP BY 1, 2, 3) d
  LEFT JOIN {{collections}} c USING (workspace, observer, observed),
  LATERAL (SELECT c.dream -> 'last_dream_document_count' AS counted) stored,
  greatest(0, explicit - CASE WHEN counted BETWEEN '0' AND '9e18' THEN counted::bigint ELSE 0 END) undreamt
  WHERE undreamt >= :due AND written_at < :idle_since -- if :due
), posted AS MATERIALIZED (
  -- What the API added after the deriver last wrote there.
  SELECT workspace, observer, observed, count(*) AS posted_since
  FROM {{all_observations}} d JOIN drawer USING (workspace, observer, observed)
  WHERE EXISTS (SELECT FROM drawer WHERE written_at > derived_at)
    AND level = 'explicit' AND batch IS NULL AND created_at > derived_at
  GROUP BY 1, 2, 3
), said AS MATERIALIZED (
  SELECT workspace, peer AS observed, max(created_at) AS last_at FROM {{messages}} m
  WHERE EXISTS (SELECT FROM drawer) AND created_at <= :as_of
  GROUP BY 1, 2
)
SELECT workspace, observer, observed, undreamt::bigint, dreamt, last_session,
       coalesce(posted_since, 0) AS posted_since,
       greatest(written_at, said.last_at) AS active_at,
       (workspace, observer, observed) IN (
         SELECT workspace, coalesce(payload ->> 'observer', ''), coalesce(payload ->> 'observed', '')
         FROM {{queue}} q WHERE task_type = 'dream' AND NOT processed
       ) IS TRUE AS queued
FROM drawer
LEFT JOIN posted USING (workspace, observer, observed)
LEFT JOIN said USING (workspace, observed)
ORDER BY workspace COLLATE "C", observer COLLATE "C", observed COLLATE "C"
