-- Long runs of observed messages from which nothing was derived, per speaker and per workspace.
-- A run is numbered by how many derived messages came before it.
WITH judged AS MATERIALIZED (
  SELECT * FROM {{state/messages}} m WHERE fate IN ('derived', 'no_observation')
), numbered AS (
  SELECT id, workspace, peer, token_count, created_at, fate = 'derived' AS derived,
         count(*) FILTER (WHERE fate = 'derived')
           OVER (PARTITION BY workspace COLLATE "C" ORDER BY id) AS in_workspace,
         count(*) FILTER (WHERE fate = 'derived')
           OVER (PARTITION BY workspace COLLATE "C", peer COLLATE "C" ORDER BY id) AS of_speaker,
         queued
  FROM judged
  WHERE workspace IN (SELECT workspace FROM judged WHERE fate = 'no_observation' GROUP BY 1
                      HAVING count(*) >= :fewest_messages)
), run AS MATERIALIZED (
  SELECT workspace, coalesce(in_workspace, of_speaker) = 0 AND NOT bool_or(queued) AS from_the_start,
         bool_or(queued) AS queued,
         count(*) AS messages, sum(token_count) AS tokens, min(id) AS first_id, max(id) AS last_id,
         min(created_at) AS began_at, array_agg(DISTINCT peer COLLATE "C") AS speakers
  FROM numbered
  WHERE NOT derived
  GROUP BY GROUPING SETS ((workspace, in_workspace), (workspace, peer, of_speaker))
  HAVING count(*) >= :fewest_messages AND sum(token_count) >= :fewest_tokens
)
SELECT run.*, said.examples,
       EXISTS (SELECT FROM {{all_observations}} d
               WHERE d.workspace = run.workspace AND d.observed = ANY (run.speakers)
                 AND {{batch_start}} > run.last_id) AS ended
FROM run,
LATERAL (SELECT (array_agg(public_id ORDER BY id))[1:3] AS examples,
                array_agg(DISTINCT session) AS sessions,
                count(DISTINCT hashtextextended(content, 0)) * 2 < count(*) AS repetitive
         FROM {{messages}} m
         WHERE id BETWEEN run.first_id AND run.last_id AND workspace = run.workspace
           AND peer = ANY (run.speakers)) said
-- Repeats are merged into earlier observations, and leave only a raised counter.
WHERE NOT (said.repetitive AND EXISTS (
  SELECT FROM {{observations}} d
  WHERE d.workspace = run.workspace AND d.session = ANY (said.sessions) AND d.times_derived > 1))
ORDER BY workspace COLLATE "C", first_id, messages DESC
