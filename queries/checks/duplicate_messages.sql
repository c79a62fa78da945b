-- Messages that repeat an earlier one of the same session and speaker within 5 seconds.
WITH turn AS (
  SELECT id, created_at, metadata ->> 'type' IN ('assistant_prose', 'assistant_brief') AS resent,
         hashtextextended(peer, hashtextextended(session, {{match/fingerprint}})) AS fingerprint
  FROM {{messages}} m
  WHERE true
    AND created_at >= CAST(:since AS timestamptz) - CAST(:margin AS interval) -- if :since
    AND session = :session -- if :session
    AND peer = :peer -- if :peer
    AND {{match/fingerprint}} = ANY (CAST(:repeated AS bigint[])) -- if :repeated
), repeat AS MATERIALIZED (
  SELECT m.id, m.public_id, m.workspace, m.session, m.peer, m.seq_in_session, m.created_at,
         octet_length(m.content) >= :shortest AS is_long
  FROM (SELECT id, resent, created_at - lag(created_at) OVER earlier AS gap,
               lag(resent) OVER earlier AS after_resent, lag(id) OVER earlier AS original
        FROM turn WINDOW earlier AS (PARTITION BY fingerprint ORDER BY created_at, id)) turn,
  LATERAL (SELECT * FROM {{scope/messages by key}} m WHERE m.id = turn.id OFFSET 0) m
  -- claude-honcho 0.2.2 sends replies again, under another type, when the session ends.
  WHERE (gap <= interval '5 seconds' OR gap IS NOT NULL AND resent AND after_resent IS NOT TRUE)
    -- The same tool often runs twice in a row.
    AND NOT m.content ^@ ANY (ARRAY['[Tool] ', '[tool] '])
    -- A clone gives all its turns one time, so their gaps say nothing.
    AND (SELECT {{state/cloned}} AND NOT EXISTS (SELECT FROM {{state/items by key}} q WHERE message_id = m.id OFFSET 0)
         FROM {{messages by key}} m WHERE m.id = turn.original) IS NOT TRUE
), paired AS (
  SELECT *, lag(peer) OVER turns <> peer AND seq_in_session - lag(seq_in_session) OVER turns <= 2
            OR lead(peer) OVER turns <> peer AND lead(seq_in_session) OVER turns - seq_in_session <= 2
            AS in_pair
  FROM repeat WINDOW turns AS (PARTITION BY workspace, session ORDER BY seq_in_session)
)
SELECT workspace, count(*) AS copies, count(DISTINCT session) AS sessions,
       max(created_at) AS last_at, (array_agg(public_id ORDER BY id DESC))[1:5] AS examples,
       (array_agg(session ORDER BY id DESC))[1] AS last_session
FROM paired
-- People do repeat "yes", so a short text counts only when the other side repeats too.
WHERE is_long OR in_pair
GROUP BY 1
ORDER BY workspace COLLATE "C"
