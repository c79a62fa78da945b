-- What the queue and the clock say about each message.
-- switches :pattern
WITH shown AS MATERIALIZED (
  SELECT * FROM {{messages by key}} m WHERE id = ANY (CAST(:ids AS bigint[]))
)
-- if :pattern
, dreamt AS MATERIALIZED {{trace/dreamt_away}}, merged AS MATERIALIZED (
  SELECT * FROM (SELECT * FROM {{observations by key}} d
                 WHERE session = ANY (ARRAY(SELECT DISTINCT session FROM shown)) AND times_derived > 1
                 OFFSET 0) d
  WHERE {{match/exactly}}
), repeat AS (
  SELECT m.id, min(d.id) AS repeat_of
  FROM shown m JOIN merged d ON (d.workspace, d.session, d.observed) = (m.workspace, m.session, m.peer)
  WHERE coalesce({{batch_start}} < m.id, d.created_at <= m.created_at)
  GROUP BY 1
)
-- end
SELECT m.id, m.public_id, m.workspace, m.session, m.peer, m.content, m.created_at,
       {{match/regex_hit}} AS regex_hit, {{arrival}} AS arrived_at,
       item.queued_at, item.pending_unit, item.error, item.routes,
       item.queued_at IS NULL AND {{state/never_queued}} AS never_queued,
       {{state/cloned}} IS TRUE AS cloned, held.imported,
       repeat_of -- if :pattern
       NULL -- unless :pattern
       AS repeat_of,
       CASE WHEN removed_at >= m.created_at THEN removed_at END -- if :pattern
       NULL -- unless :pattern
       AS dreamt_away_at
FROM shown m
LEFT JOIN {{unqueued_imports}} held USING (public_id)
LEFT JOIN repeat USING (id) -- if :pattern
LEFT JOIN dreamt USING (workspace, session, peer) -- if :pattern
CROSS JOIN LATERAL (
  SELECT min(q.created_at) AS queued_at,
         min(q.work_unit_key) FILTER (WHERE q.pending) AS pending_unit,
         min(q.error) AS error,
         -- Before 3.0 each observer had an item of its own.
         jsonb_agg(coalesce(q.payload -> 'observers', q.payload -> 'observer')) AS routes
  FROM {{state/items by key}} q WHERE q.message_id = m.id
) item
ORDER BY m.created_at, m.id
