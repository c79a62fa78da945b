-- What the queue and the clock say about each message.
-- switches :pattern
WITH dreamt AS MATERIALIZED {{trace/dreamt_away}} -- if :pattern
SELECT m.id, m.public_id, m.workspace, m.session, m.peer, m.content, m.created_at,
       {{match/regex_hit}} AS regex_hit, {{arrival}} AS arrived_at,
       item.queued_at, item.pending_unit, item.error, item.routes,
       item.queued_at IS NULL AND {{state/never_queued}} AS never_queued,
       {{state/cloned}} IS TRUE AS cloned,
       -- if :pattern
       (SELECT min(d.id)
        FROM (SELECT * FROM {{observations}} d
              WHERE d.workspace = m.workspace AND d.session = m.session AND d.times_derived > 1
              OFFSET 0) d
        WHERE d.observed = m.peer AND coalesce({{batch_start}} < m.id, d.created_at <= m.created_at)
          AND {{match/exactly}})
       -- end
       NULL -- unless :pattern
       AS repeat_of,
       CASE WHEN removed_at >= m.created_at THEN removed_at END -- if :pattern
       NULL -- unless :pattern
       AS dreamt_away_at
FROM {{messages}} m
LEFT JOIN dreamt USING (workspace, session, peer) -- if :pattern
CROSS JOIN LATERAL (
  SELECT min(q.created_at) AS queued_at,
         min(q.work_unit_key) FILTER (WHERE q.pending) AS pending_unit,
         min(q.error) AS error,
         -- Before 3.0 each observer had an item of its own.
         jsonb_agg(coalesce(q.payload -> 'observers', q.payload -> 'observer')) AS routes
  FROM {{state/items}} q WHERE q.message_id = m.id
) item
WHERE m.id = ANY (CAST(:ids AS bigint[]))
ORDER BY m.created_at, m.id
