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
         bool_or(queued) AS queued, row_number() OVER () AS number, array_agg(id) AS ids,
         count(*) AS messages, sum(token_count) AS tokens, min(id) AS first_id, max(id) AS last_id,
         min(created_at) AS began_at, array_agg(DISTINCT peer COLLATE "C") AS speakers
  FROM numbered
  WHERE NOT derived
  GROUP BY GROUPING SETS ((workspace, in_workspace), (workspace, peer, of_speaker))
  HAVING count(*) >= :fewest_messages AND sum(token_count) >= :fewest_tokens
), said AS (
  SELECT number, m.* FROM run, unnest(ids) AS listed(id),
  LATERAL (SELECT id, public_id, workspace, session, peer, hashtextextended(content, 0) AS fingerprint
           FROM {{messages by key}} m WHERE m.id = listed.id OFFSET 0) m
), latest AS (
  SELECT workspace, observed AS peer, max({{batch_start}}) AS latest FROM {{all_observations}} d
  WHERE EXISTS (SELECT FROM run)
  GROUP BY 1, 2
)
SELECT workspace, from_the_start, queued, messages, tokens, first_id, last_id, began_at, speakers,
       said.examples, (said.latest > last_id) IS TRUE AS ended
FROM (SELECT number, (array_agg(public_id ORDER BY id))[1:3] AS examples, max(latest) AS latest
      FROM said LEFT JOIN latest USING (workspace, peer)
      GROUP BY 1
      -- Repeats are merged into earlier observations, and leave only a raised counter.
      HAVING count(DISTINCT fingerprint) * 2 >= count(*)
          OR bool_or((workspace, session) IN (
               SELECT workspace, session FROM {{observations}} d WHERE times_derived > 1)) IS NOT TRUE
) said
JOIN run USING (number)
ORDER BY workspace COLLATE "C", first_id, messages DESC
