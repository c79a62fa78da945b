-- Sessions, folded where their members, settings and speakers are the same.
-- switches :talk
WITH talk AS MATERIALIZED (
  SELECT workspace, session, peer, count(*) AS messages, max(created_at) AS last_at,
         -- claude-honcho and Codex mark what the agent wrote.
         bool_or(metadata ->> 'type' = 'tool' OR starts_with(metadata ->> 'type', 'assistant_')
         ) AS wrote_as_agent,
         bool_or(metadata ? 'session_affinity') AS by_plugin
  FROM {{messages}} m
  WHERE {{scope/in_window}}
    AND session = :session -- if :session
    AND false -- unless :talk
  GROUP BY 1, 2, 3
), roster AS MATERIALIZED (
  SELECT m.workspace, m.session, sum(t.messages) AS messages, max(t.last_at) AS last_at,
         bool_or(t.by_plugin) AS by_plugin,
         jsonb_agg(jsonb_build_object(
           'peer', m.peer, 'active', m.active, 'is_scope', m.is_scope,
           'peer_configuration', m.peer_configuration,
           'session_configuration', m.session_configuration,
           'spoke', t.peer IS NOT NULL, 'wrote_as_agent', t.wrote_as_agent IS TRUE
         ) ORDER BY m.peer COLLATE "C") AS members
  FROM {{members}} m
  LEFT JOIN talk t USING (workspace, session, peer)
  WHERE m.session = ANY (CAST(:sessions AS text[])) -- if :sessions
  GROUP BY 1, 2
  HAVING bool_or(m.peer = :peer) -- if :peer
), described AS (
  SELECT s.workspace, s.name, coalesce(r.members, '[]') AS members, r.messages, r.by_plugin,
         w.configuration AS workspace_configuration, s.configuration AS session_configuration,
         -- Measured from the workspace's own last activity, so an old dump reads like a new one.
         greatest(r.last_at, s.created_at) < least(
           max(greatest(r.last_at, s.created_at)) OVER (PARTITION BY s.workspace), :as_of
         ) - interval '30 days' AS dormant,
         s.metadata -> 'isSubagent' = 'true' OR starts_with(s.name, 'subagent-') AS of_subagent
  FROM {{sessions}} s
  JOIN {{workspaces}} w ON w.name = s.workspace
  LEFT -- unless :peer
  JOIN roster r ON r.workspace = s.workspace AND r.session = s.name
  WHERE (s.is_active OR CAST(:sessions AS text[]) IS NOT NULL)
    AND s.name = :session -- if :session
    AND s.name = ANY (CAST(:sessions AS text[])) -- if :sessions
)
SELECT workspace, members, workspace_configuration, session_configuration, dormant,
       of_subagent IS TRUE AS of_subagent,
       array_agg(name ORDER BY name COLLATE "C") AS sessions,
       coalesce(sum(messages), 0)::bigint AS messages,
       bool_and(by_plugin IS TRUE OR messages IS NULL) AND bool_or(by_plugin IS TRUE) AS by_claude_plugin
FROM described
GROUP BY 1, 2, 3, 4, 5, 6
ORDER BY workspace COLLATE "C", min(name COLLATE "C")
