-- What is stored in the sessions of an agent that was told not to save. No row if the agent has
-- opened a session since and left it empty, as a client does once it obeys.
WITH saved AS (
  SELECT id, public_id, session, created_at FROM {{scope/messages}} m
  WHERE session = ANY (CAST(:sessions AS text[]))
)
SELECT count(*) AS messages, max(created_at) AS last_at,
       (SELECT session FROM saved ORDER BY id DESC LIMIT 1) AS last_session,
       ARRAY(SELECT public_id FROM saved ORDER BY id DESC LIMIT 4) AS examples
FROM saved
HAVING count(*) > 0 AND max(created_at) >= ALL (
  SELECT s.created_at FROM {{sessions}} s
  WHERE s.name = ANY (CAST(:sessions AS text[]))
    AND NOT EXISTS (SELECT FROM {{messages by key}} m
                    WHERE m.workspace = s.workspace AND m.session = s.name OFFSET 0))
