-- The ids of the messages in the batch of observation d. Only a 2.4 range needs a lookup.
-- A join through `place` cannot pair every observation with every message of its session first.
SELECT id, ARRAY[d.workspace, d.session, d.observed] AS place
FROM (SELECT id FROM {{batch_ids}} listed
      UNION ALL
      SELECT m.id
      FROM {{batch_spans}} span,
      LATERAL (SELECT * FROM {{messages by key}} m WHERE m.id BETWEEN span.first AND span.last OFFSET 0) m
      WHERE jsonb_typeof(d.batch -> 0) = 'array'
        AND (m.workspace, m.session, m.peer) = (d.workspace, d.session, d.observed)) member
OFFSET 0
