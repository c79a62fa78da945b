-- Runs of at least :fewest replies by one peer, with nobody else's message between.
-- Every such run covers a probe, the first :probe messages of a stretch of :stride. So only the
-- sessions in which one peer wrote a whole probe are sorted.
-- With :ids, only the runs that have one of those messages.
WITH candidate AS MATERIALIZED (
  -- unless :ids
  SELECT DISTINCT workspace, session FROM {{messages}} m
  WHERE seq_in_session % :stride < :probe AND {{scope/in_window}}
    AND session = :session -- if :session
  GROUP BY seq_in_session / :stride, session, workspace
  HAVING count(*) = :probe AND min(hashtext(peer)) = max(hashtext(peer))
  -- end
  -- if :ids
  SELECT DISTINCT workspace, session
  FROM unnest(CAST(:ids AS bigint[])) AS traced(id),
  LATERAL (SELECT workspace, session, peer, seq_in_session FROM {{messages by key}} m
           WHERE m.id = traced.id OFFSET 0) t
  WHERE :fewest / 2 = (SELECT count(*) FILTER (WHERE peer = t.peer) FROM (
                    SELECT peer FROM {{messages by key}} m
                    WHERE m.workspace = t.workspace AND m.session = t.session
                      AND m.seq_in_session >= t.seq_in_session
                    ORDER BY seq_in_session LIMIT :fewest / 2) m)
     OR :fewest / 2 = (SELECT count(*) FILTER (WHERE peer = t.peer) FROM (
                    SELECT peer FROM {{messages by key}} m
                    WHERE m.workspace = t.workspace AND m.session = t.session
                      AND m.seq_in_session <= t.seq_in_session
                    ORDER BY seq_in_session DESC LIMIT :fewest / 2) m)
  -- end
), run AS MATERIALIZED (
  SELECT c.workspace, c.session, run.*
  FROM candidate c,
  LATERAL (
    SELECT peer, count(*) AS replies, count(*) FILTER (WHERE is_final) AS final_replies,
           min(created_at) AS first_at, max(created_at) AS last_at, min(id) AS first_id,
           bool_or(is_wanted) AS is_wanted, lead(count(*), 1, 0::bigint) OVER (ORDER BY number) AS following,
           (sum(count(*)) OVER () - sum(count(*)) OVER (PARTITION BY peer))::bigint AS prompts
    -- A client may upload prompts late, under the time at which they were typed.
    FROM (SELECT *, count(*) FILTER (WHERE is_first) OVER (ORDER BY created_at, id) AS number
          FROM (SELECT id, peer, created_at, metadata ->> 'type' = 'assistant_response' AS is_final,
                       {{scope/in_window}}
                         AND id = ANY (CAST(:ids AS bigint[])) -- if :ids
                         AS is_wanted,
                       lag(peer) OVER (ORDER BY created_at, id) <> peer AS is_first
                FROM {{messages by key}} m
                WHERE m.workspace = c.workspace AND m.session = c.session
                  AND coalesce(metadata ->> 'type', '') <> ALL (CAST(:aside_types AS text[]))
                  AND left(content, 20) COLLATE "C" !~ :aside) turn) turn
    GROUP BY number, peer
  ) run
  -- Prompts that arrived late and undated follow in a run of their own.
  WHERE replies >= :fewest AND is_wanted AND 2 * following < replies
    AND peer = :peer -- if :peer
), roster AS MATERIALIZED (
  SELECT workspace, session, jsonb_object_agg(peer, session_configuration) AS settings
  FROM {{members}} m
  WHERE NOT is_scope AND EXISTS (SELECT FROM run)
  GROUP BY 1, 2
), unprompted AS MATERIALIZED (
  -- Nobody prompts a subagent or a scheduled job.
  SELECT workspace, name AS session, true AS is_job FROM {{sessions}} s
  WHERE (metadata -> 'isSubagent' = 'true' OR name ~ '(^|-)(subagent|cron)[-_]')
    AND EXISTS (SELECT FROM run)
)
SELECT workspace, session, peer, replies, final_replies, prompts, first_at, last_at, settings,
       (SELECT public_id FROM {{messages by key}} m WHERE m.id = first_id) AS example
FROM run JOIN roster USING (workspace, session) LEFT JOIN unprompted USING (workspace, session)
WHERE is_job IS NULL
ORDER BY workspace COLLATE "C", session COLLATE "C", replies DESC, first_id
