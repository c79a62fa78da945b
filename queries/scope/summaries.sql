-- Summaries of the session in -s, and of sessions that the peer in -p belongs to.
SELECT * FROM {{summaries}} s
WHERE true
  AND session = :session -- if :session
  AND (workspace, session) IN (SELECT workspace, session FROM {{members}} m WHERE peer = :peer) -- if :peer
