-- Messages by id, each with up to :context turns before and after it in its session.
WITH wanted AS (
  SELECT id, workspace, session, seq_in_session FROM {{messages by key}} m
  WHERE id = ANY (CAST(:ids AS bigint[]))
)
SELECT id, public_id, workspace, session, peer, content, created_at,
       {{match/regex_hit}} AS regex_hit
FROM {{messages by key}} m
WHERE id = ANY (ARRAY(
  SELECT id FROM wanted
  -- if :context
  UNION
  SELECT near.id FROM wanted w, LATERAL (
    (SELECT id, peer FROM {{messages by key}} m
     WHERE workspace = w.workspace AND session = w.session AND seq_in_session < w.seq_in_session
     ORDER BY seq_in_session DESC LIMIT :context)
    UNION ALL
    (SELECT id, peer FROM {{messages by key}} m
     WHERE workspace = w.workspace AND session = w.session AND seq_in_session > w.seq_in_session
     ORDER BY seq_in_session LIMIT :context)
  ) near
  WHERE near.peer = :peer -- if :peer
  -- end
))
ORDER BY created_at, id
