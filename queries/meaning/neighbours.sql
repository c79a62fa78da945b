-- Some messages, each with the two turns before it and the two after.
SELECT m.id, m.peer, m.content, centre.id AS centre, distance,
       EXISTS (SELECT FROM {{scope/messages by key}} scoped WHERE scoped.id = m.id) AS in_scope
FROM {{messages by key}} centre,
LATERAL (
  (SELECT id, peer, content, 1 - row_number() OVER (ORDER BY session DESC, id DESC) AS distance
   FROM {{messages by key}} m
   WHERE workspace = centre.workspace
     AND session BETWEEN centre.session AND centre.session AND id <= centre.id
   ORDER BY session DESC, id DESC LIMIT 3)
  UNION ALL
  (SELECT id, peer, content, row_number() OVER (ORDER BY session, id)
   FROM {{messages by key}} m
   WHERE workspace = centre.workspace
     AND session BETWEEN centre.session AND centre.session AND id > centre.id
   ORDER BY session, id LIMIT 2)
) m
WHERE centre.id = ANY (CAST(:ids AS bigint[]))
ORDER BY centre.id, distance
