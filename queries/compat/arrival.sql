-- When message m reached the server, if the rows show that its client dated it earlier.
-- The queue is written a little later than the message, and a neighbour's time is only a bound.
SELECT CASE
  WHEN embedded IS NOT NULL THEN
    CASE WHEN abs(date_part('epoch', least(embedded, queued) - m.created_at)) > 60
         THEN least(embedded, queued) END
  WHEN coalesce(queued, not_before) > m.created_at + interval '5 minutes'
    THEN coalesce(queued, not_before)
  END
-- Each OFFSET 0 keeps min() and max() from walking the index on created_at instead.
FROM (SELECT
  -- if message_embeddings
  (SELECT min(created_at) FROM (SELECT * FROM {{embeddings by key}} e WHERE message = m.public_id OFFSET 0) e)
  -- end
  NULL::timestamptz -- unless message_embeddings
  AS embedded,
  (SELECT min(created_at) FROM (SELECT * FROM {{queue by key}} q WHERE message_id = m.id OFFSET 0) q
   WHERE task_type = 'representation') AS queued,
  greatest(
    (SELECT s.created_at FROM {{sessions by key}} s WHERE s.workspace = m.workspace AND s.name = m.session),
    (SELECT max(created_at)
     FROM (SELECT created_at FROM {{messages by key}} o WHERE id BETWEEN m.id - 20 AND m.id - 1 OFFSET 0) o
     WHERE created_at <= :as_of)
  ) AS not_before
  OFFSET 0
) evidence
