-- Some messages, each with the two turns before it and the two after.
SELECT m.id, m.peer, m.content, centre.id AS centre, distance,
       EXISTS (SELECT FROM {{scope/messages by key}} scoped WHERE scoped.id = m.id) AS in_scope
FROM {{messages by key}} centre,
LATERAL (
  (SELECT id, peer, content, 1 - row_number() OVER (ORDER BY seq_in_session DESC) AS distance
   FROM {{messages by key}} m
   WHERE workspace = centre.workspace AND session = centre.session
     AND seq_in_session <= centre.seq_in_session
   ORDER BY seq_in_session DESC LIMIT 3)
  UNION ALL
  (SELECT id, peer, content, row_number() OVER (ORDER BY seq_in_session)
   FROM {{messages by key}} m
   WHERE workspace = centre.workspace AND session = centre.session
     AND seq_in_session > centre.seq_in_session
   ORDER BY seq_in_session LIMIT 2)
) m
WHERE centre.id = ANY (CAST(:ids AS bigint[]))
