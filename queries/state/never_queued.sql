-- For a message m without a queue item: whether it never had one. A purge takes every successful
-- item, so one that survives vouches for later messages. One that waited at the batch gate through
-- the purge vouches only for its own speaker and session, whose items are taken in order.
-- The JSON objects are built once and looked up by key, whatever the planner expects of them.
({{state/cloned}}
 OR m.created_at > {{state/kept_since}}
 -- A client can backdate a message, but not its session.
 OR (m.workspace, m.session) IN (SELECT workspace, name FROM {{sessions}} s
                                 WHERE created_at > {{state/kept_since}})
 OR m.id > ((SELECT jsonb_object_agg(workspace, first) FROM (
               SELECT workspace, min(message_id) AS first FROM {{state/items}} q
               WHERE processed AND NOT failed AND workspace IS NOT NULL
                 AND created_at > coalesce({{state/purged_at}}, '-infinity')
               GROUP BY 1) kept) ->> m.workspace)::bigint
 OR m.id > ((SELECT jsonb_object_agg(unit, first) FROM (
               SELECT concat_ws('/', workspace, payload ->> 'session_name', payload ->> 'observed') AS unit,
                      min(message_id) AS first
               FROM {{state/items}} q WHERE processed AND NOT failed
               GROUP BY 1) kept) ->> concat_ws('/', m.workspace, m.session, m.peer))::bigint
) IS TRUE
