-- Messages per speaker, by how far they got.
WITH underived AS MATERIALIZED {{state/underived}}, queued AS (
  SELECT DISTINCT message_id AS id FROM {{state/items}} q
)
SELECT m.workspace, m.peer AS speaker, count(*) AS stored,
       count(*) FILTER (WHERE queued.id IS NOT NULL) AS queued,
       count(*) FILTER (WHERE fate IS NULL) AS derived,
       count(*) FILTER (WHERE fate = 'failed') AS failed,
       count(*) FILTER (WHERE fate = 'pending') AS waiting,
       count(*) FILTER (WHERE fate IN ('no_observation', 'not_queued')) AS no_observation,
       count(*) FILTER (WHERE fate = 'not_observed') AS not_observed,
       count(*) FILTER (WHERE fate = 'not_queued') AS not_queued,
       max(m.created_at) AS last_message_at
FROM {{scope/messages}} m LEFT JOIN underived USING (id) LEFT JOIN queued USING (id)
GROUP BY 1, 2
ORDER BY m.workspace COLLATE "C", 3 DESC, m.peer COLLATE "C"
