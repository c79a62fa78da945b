-- When message m reached the server, if the rows show that its client dated it earlier.
-- The queue is written a little later than the message, and a neighbour's time is only a bound.
SELECT CASE
  WHEN embedded IS NOT NULL THEN
    CASE WHEN abs(date_part('epoch', least(embedded, queued) - m.created_at)) > 60
         THEN least(embedded, queued) END
  WHEN coalesce(queued, not_before) > m.created_at + interval '5 minutes'
    THEN coalesce(queued, not_before)
  END
FROM (SELECT
  (SELECT min(e.created_at) FROM {{embeddings}} e WHERE e.message = m.public_id) -- if message_embeddings
  NULL::timestamptz -- unless message_embeddings
  AS embedded,
  (SELECT min(q.created_at) FROM {{queue}} q
   WHERE q.message_id = m.id AND q.task_type = 'representation') AS queued,
  greatest(
    (SELECT s.created_at FROM {{sessions}} s WHERE s.workspace = m.workspace AND s.name = m.session),
    (SELECT max(o.created_at) FROM {{messages}} o
     WHERE o.id BETWEEN m.id - 20 AND m.id - 1 AND o.created_at <= :as_of)
  ) AS not_before
  OFFSET 0
) evidence
