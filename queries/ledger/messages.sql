-- The newest messages in scope, without their text. Texts that differ only in numbers count as one.
WITH newest AS MATERIALIZED (
  SELECT * FROM (SELECT * FROM {{state/fated}} m OFFSET 0) m ORDER BY id DESC LIMIT :most
)
SELECT id, public_id, workspace, session, peer, created_at, fate, seq_in_session AS number,
       token_count AS tokens, length(content) AS characters, octet_length(content) AS bytes,
       hashtextextended(translate(left(content, 300), '0123456789', ''), 0) AS fingerprint,
       coalesce(metadata ->> 'instance_id', metadata ->> 'sessionId') AS conversation,
       content ^@ ANY (CAST(:machine_openings AS text[])) AS is_machine_text,
       right(rtrim(content), 1) IN ('?', '？') AS is_a_question,
       {{state/cloned}} AS is_cloned,
       -- if message_embeddings.sync_state
       (SELECT bool_and(sync_state = 'synced') FROM {{embeddings by key}} e
        WHERE e.message = m.public_id OFFSET 0)
       -- end
       NULL::boolean -- unless message_embeddings.sync_state
       AS is_embedded
FROM newest m
ORDER BY id
