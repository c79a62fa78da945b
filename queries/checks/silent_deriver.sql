-- Long runs of observed messages from which nothing was derived, per speaker and per workspace.
-- A run is numbered by how many derived messages came before it.
WITH underived AS MATERIALIZED {{state/underived}}, quiet AS MATERIALIZED (
  SELECT workspace FROM underived WHERE fate = 'no_observation' GROUP BY 1
  HAVING count(*) >= :fewest_messages
), judged AS (
  SELECT m.id, m.workspace, m.peer, m.token_count, m.created_at, u.queued, u.id IS NULL AS derived
  FROM {{scope/messages}} m LEFT JOIN underived u USING (id)
  WHERE (u.id IS NULL OR u.fate = 'no_observation')
    AND EXISTS (SELECT FROM quiet) AND m.workspace IN (TABLE quiet)
), numbered AS (
  SELECT *,
         count(*) FILTER (WHERE derived)
           OVER (PARTITION BY workspace COLLATE "C" ORDER BY id) AS in_workspace,
         count(*) FILTER (WHERE derived)
           OVER (PARTITION BY workspace COLLATE "C", peer COLLATE "C" ORDER BY id) AS of_speaker
  FROM judged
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
