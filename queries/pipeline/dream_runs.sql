-- How each drawer's recorded dreams ended. Honcho calls a run interrupted once it has been open for
-- a day, but marks it only in a later cleanup.
WITH run AS (
  SELECT workspace, observer, observed, started_at,
         CASE WHEN status = 'running' AND started_at < CAST(:as_of AS timestamptz) - interval '24 hours'
              THEN 'interrupted' ELSE status END AS status
  FROM {{dream_runs}} r
  WHERE status IN ('completed', 'failed', 'interrupted', 'running')
    AND started_at >= :since -- if :since
    AND started_at <= :until -- if :until
    AND {{scope/holds_card}}
)
SELECT workspace, observer, observed,
       count(*) FILTER (WHERE status = 'completed') AS completed,
       count(*) FILTER (WHERE status = 'failed') AS failed,
       count(*) FILTER (WHERE status = 'interrupted') AS interrupted,
       count(*) FILTER (WHERE status = 'running') AS running,
       max(started_at) AS last_started_at,
       (array_agg(status ORDER BY started_at DESC, status))[1] AS last_status
FROM run
GROUP BY 1, 2, 3
ORDER BY workspace COLLATE "C", observer COLLATE "C", observed COLLATE "C"
