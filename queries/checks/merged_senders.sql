-- Sessions in which a catch-all peer began to speak and every earlier sender fell silent for good.
-- Each step stops at the first row that decides it. With :peers, only for those.
WITH room AS MATERIALIZED (
  SELECT workspace, session, array_agg(peer) FILTER (WHERE peer ~ :catch_all) AS catch_alls,
         array_agg(peer) FILTER (WHERE peer ~ :agent_names OR peer = ANY (CAST(:agents AS text[]))) AS agents
  FROM {{members}} m
  WHERE NOT is_scope
    AND session = :session -- if :session
  GROUP BY 1, 2
  HAVING count(*) FILTER (WHERE peer !~ :agent_names) > 2
), start AS MATERIALIZED (
  SELECT room.workspace, room.session, first.*,
         -- An agent under a name of the user's choice is known by its answering.
         coalesce(agents, ARRAY(
           SELECT peer FROM {{messages by key}} m
           WHERE m.workspace = room.workspace AND m.session = room.session
             AND m.seq_in_session > first.seq_in_session AND m.peer <> first.peer
           ORDER BY seq_in_session LIMIT 1)) || first.peer AS remaining
  FROM room, unnest(catch_alls) name,
  LATERAL (SELECT seq_in_session, peer, created_at FROM {{messages by key}} m
           WHERE m.workspace = room.workspace AND m.session = room.session AND m.peer = name
           ORDER BY seq_in_session LIMIT 1) first
  WHERE true
    AND name = ANY (CAST(:peers AS text[])) -- if :peers
), silenced AS MATERIALIZED (
  SELECT start.*, ARRAY(
           SELECT DISTINCT peer COLLATE "C" FROM (
             SELECT peer FROM {{messages by key}} m
             WHERE m.workspace = start.workspace AND m.session = start.session
               AND m.seq_in_session < start.seq_in_session
             ORDER BY seq_in_session DESC LIMIT :recent) m
           WHERE peer <> ALL (remaining) AND peer !~ :catch_all ORDER BY 1) AS senders
  FROM start
  WHERE NOT EXISTS (SELECT FROM {{messages by key}} m
                    WHERE m.workspace = start.workspace AND m.session = start.session
                      AND m.seq_in_session > start.seq_in_session AND m.peer <> ALL (remaining) OFFSET 0)
)
SELECT workspace, session, peer, senders, created_at AS since, said.*
FROM silenced s,
LATERAL (SELECT count(*) AS messages, (array_agg(public_id ORDER BY id))[1:4] AS examples
         FROM {{messages by key}} m
         WHERE m.workspace = s.workspace AND m.session = s.session AND m.peer = s.peer
           AND cardinality(s.senders) > 1
         HAVING count(*) >= :fewest AND bool_or({{scope/in_window}})) said
ORDER BY workspace COLLATE "C", peer COLLATE "C", session COLLATE "C"
