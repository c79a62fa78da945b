-- Some messages, each with the two turns before it and the two after.
SELECT m.id, m.peer, m.content, centre.id AS centre, distance,
       EXISTS (SELECT FROM {{scope/messages}} scoped WHERE scoped.id = m.id) AS in_scope
FROM {{messages}} centre,
LATERAL (
  (SELECT id, peer, content, 1 - row_number() OVER (ORDER BY id DESC) AS distance
   FROM {{messages}} m
   WHERE workspace = centre.workspace AND session = centre.session AND id <= centre.id
   ORDER BY id DESC LIMIT 3)
  UNION ALL
  (SELECT id, peer, content, row_number() OVER (ORDER BY id)
   FROM {{messages}} m
   WHERE workspace = centre.workspace AND session = centre.session AND id > centre.id
   ORDER BY id LIMIT 2)
) m
WHERE centre.id = ANY (CAST(:ids AS bigint[]))
ORDER BY centre.id, distance
