-- For each speaker, and for each workspace as a whole (peer NULL): when it last spoke, and how
-- many of its sessions stayed empty before and since.
WITH talk AS MATERIALIZED (
  SELECT workspace, session, peer, max(created_at) AS last_at, max(id) AS last_id
  FROM {{messages}} m
  WHERE true
    AND session = :session -- if :session
    AND peer = :peer -- if :peer
  GROUP BY 1, 2, 3
), speaker AS (
  SELECT workspace, peer, max(last_at) AS last_at, max(last_id) AS last_id
  FROM talk GROUP BY GROUPING SETS ((workspace, peer), (workspace))
), seat AS (
  SELECT workspace, session, m.peer, t.peer IS NOT NULL AS spoke
  FROM {{members}} m LEFT JOIN talk t USING (workspace, session, peer)
  UNION ALL -- unless :peer
  SELECT workspace, name, '', (workspace, name) IN (SELECT workspace, session FROM talk) FROM {{sessions}} s -- unless :peer
), dated AS (
  SELECT seat.*, s.created_at,
         -- An import can be dated long ago, so a session that has talk counts as activity too.
         s.created_at > max(s.created_at) FILTER (WHERE spoke)
                        OVER (PARTITION BY seat.workspace, seat.peer) AS after_last_used
  FROM seat JOIN {{sessions}} s ON (s.workspace, s.name) = (seat.workspace, seat.session)
  WHERE s.is_active
    AND s.name = :session -- if :session
), judged AS (
  SELECT speaker.*, d.session, d.spoke, d.created_at,
         d.after_last_used AND d.created_at > speaker.last_at AS since
  FROM speaker
  LEFT JOIN dated d ON d.workspace = speaker.workspace AND d.peer = coalesce(speaker.peer, '')
)
SELECT workspace, peer, last_at,
       (SELECT public_id FROM {{messages by key}} m WHERE m.id = last_id) AS last_message,
       count(*) FILTER (WHERE NOT since) AS sessions_before,
       count(*) FILTER (WHERE NOT since AND NOT spoke) AS empty_before,
       count(*) FILTER (WHERE since) AS empty_since,
       max(created_at) FILTER (WHERE since) - min(created_at) FILTER (WHERE since) AS spread,
       coalesce((array_agg(session ORDER BY created_at DESC) FILTER (WHERE since))[1:5], '{}') AS examples
FROM judged
GROUP BY workspace, peer, last_at, last_id
ORDER BY workspace COLLATE "C", peer COLLATE "C"
