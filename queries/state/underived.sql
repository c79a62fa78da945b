-- Each message in scope from which nothing was derived, with its fate. Without a text, any
-- observation counts, even a deleted one. Routing follows today's settings unless a queue row survives.
WITH batch AS MATERIALIZED (
  SELECT DISTINCT batch, workspace, session, observed FROM {{all_observations}} d
  WHERE batch -> 1 IS NOT NULL OR jsonb_typeof(batch -> 0) = 'array'
), unlisted AS MATERIALIZED (
  SELECT id FROM {{scope/messages}} m
  EXCEPT (
    -- A batch of one message needs no unpacking.
    SELECT {{batch_start}} FROM {{all_observations}} d
    WHERE batch -> 1 IS NULL AND jsonb_typeof(batch) = 'array' AND jsonb_typeof(batch -> 0) = 'number'
    UNION ALL
    SELECT listed.id FROM batch d, LATERAL {{batch_members}} listed
    -- if conclusion_source_messages
    UNION ALL
    SELECT m.id FROM {{citations}} c JOIN {{messages}} m ON m.public_id = c.message
    -- end
  )
), item AS (
  SELECT message_id AS id, bool_or(pending) AS pending, bool_or(failed) AS failed
  FROM {{state/items}} q GROUP BY 1
)
SELECT m.id, m.workspace, m.session, m.peer, m.token_count, m.created_at,
       item.id IS NOT NULL AS queued, {{state/fate}} AS fate
FROM unlisted
JOIN {{messages}} m USING (id)
LEFT JOIN item USING (id)
LEFT JOIN unnest(CAST(:route_workspaces AS text[]), CAST(:route_sessions AS text[]),
                 CAST(:route_speakers AS text[])) AS route(workspace, session, peer)
  USING (workspace, session, peer),
LATERAL (SELECT false AS kept, item.id IS NOT NULL OR route.peer IS NOT NULL AS routed,
                false AS removed, false AS repeated, false AS linked, true AS reasoning,
                item.id IS NULL AND {{state/never_queued}} AS unqueued) evidence
