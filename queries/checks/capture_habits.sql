-- Speakers who have been quiet since :quiet_since, with the days on which they spoke before.
WITH said AS NOT MATERIALIZED (
  SELECT id, workspace, peer, created_at FROM {{messages}} m
  WHERE created_at > :habit_since
    AND session = :session -- if :session
    AND peer = :peer -- if :peer
), quiet AS MATERIALIZED (
  SELECT workspace, peer FROM said GROUP BY 1, 2 HAVING max(created_at) < :quiet_since
), day AS (
  SELECT workspace, peer, created_at::date AS day, max(created_at) AS last_at, max(id) AS last_id
  FROM said
  WHERE EXISTS (SELECT FROM quiet) AND (workspace, peer) IN (TABLE quiet)
  GROUP BY 1, 2, 3
), speaker AS (
  SELECT workspace, peer, max(last_at) AS last_at, max(last_id) AS last_id,
         (array_agg(day ORDER BY day DESC))[1:CAST(:most_days AS int)] AS days
  FROM day
  GROUP BY 1, 2
  HAVING count(*) >= :fewest_days
)
-- An import is dated before it arrived.
SELECT speaker.workspace, speaker.peer, days, last.*
FROM speaker,
LATERAL (SELECT public_id AS last_message, session AS last_session,
                greatest(speaker.last_at, {{arrival}}) AS last_at
         FROM {{messages by key}} m WHERE m.id = last_id OFFSET 0) last
ORDER BY workspace COLLATE "C", peer COLLATE "C"
