-- The newest messages in scope by the given speakers in the given sessions, less clones and what
-- a client stores with nobody asking. `imported` ones are dated before their session began.
WITH newest AS (
  SELECT id, count(*) OVER () AS total
  FROM {{scope/messages}} m
  WHERE (workspace, session, peer) IN (
          SELECT * FROM unnest(CAST(:route_workspaces AS text[]), CAST(:route_sessions AS text[]),
                               CAST(:route_speakers AS text[])))
    AND NOT left(content, 40) ^@ ANY (CAST(:never_asked AS text[]))
    AND NOT {{state/cloned}}
  ORDER BY created_at DESC, id DESC LIMIT :limit
)
SELECT m.id, m.public_id, m.workspace, m.session, m.peer, m.content, m.created_at, m.total,
       (m.created_at < s.created_at - interval '1 minute') IS TRUE AS imported
FROM (SELECT m.*, total
      FROM newest, LATERAL (SELECT * FROM {{messages by key}} m WHERE m.id = newest.id OFFSET 0) m
      OFFSET 0) m
JOIN {{sessions}} s ON s.workspace = m.workspace AND s.name = m.session
ORDER BY m.created_at DESC, m.id DESC
