-- The short turn after each of some messages, where another peer wrote it.
SELECT reply.workspace, 'message' AS place, reply.public_id AS id, reply.session AS holder,
       reply.peer AS observed, reply.created_at, reply.content
FROM unnest(CAST(:public_ids AS text[])) wanted(public_id),
LATERAL (SELECT * FROM {{messages by key}} m WHERE public_id = wanted.public_id OFFSET 0) question,
LATERAL (SELECT * FROM {{messages by key}} m
         WHERE workspace = question.workspace AND session = question.session
           AND seq_in_session > question.seq_in_session
         ORDER BY seq_in_session LIMIT 1) reply
WHERE reply.peer <> question.peer AND length(reply.content) <= :longest
