-- Messages per speaker, by how far they got.
SELECT workspace, peer AS speaker, count(*) AS stored,
       count(*) FILTER (WHERE queued) AS queued,
       count(*) FILTER (WHERE fate = 'derived') AS derived,
       count(*) FILTER (WHERE fate = 'failed') AS failed,
       count(*) FILTER (WHERE fate = 'pending') AS waiting,
       count(*) FILTER (WHERE fate IN ('no_observation', 'not_queued')) AS no_observation,
       count(*) FILTER (WHERE fate IN ('not_observed', 'reasoning_off')) AS not_observed,
       count(*) FILTER (WHERE fate = 'deferred') AS deferred,
       count(*) FILTER (WHERE fate = 'not_queued') AS not_queued,
       max(created_at) AS last_message_at
FROM (SELECT workspace, peer, created_at, queued, fate FROM {{state/fated}} m OFFSET 0) m
GROUP BY 1, 2
ORDER BY workspace COLLATE "C", 3 DESC, peer COLLATE "C"
