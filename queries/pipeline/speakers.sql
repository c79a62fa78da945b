-- Messages per speaker, by how far they got.
SELECT workspace, peer AS speaker, count(*) AS stored,
       count(*) FILTER (WHERE queued) AS queued,
       count(*) FILTER (WHERE state = 'derived') AS derived,
       count(*) FILTER (WHERE state = 'failed') AS failed,
       count(*) FILTER (WHERE state = 'waiting') AS waiting,
       count(*) FILTER (WHERE state = 'nothing') AS no_observation,
       count(*) FILTER (WHERE state = 'unobserved') AS not_observed,
       max(created_at) AS last_message_at
FROM {{pipeline/states}} m
GROUP BY 1, 2
ORDER BY workspace COLLATE "C", 3 DESC, peer COLLATE "C"
