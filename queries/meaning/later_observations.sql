-- The observations :ids, and later ones about the same peer: first those with the most of their
-- words, then the next in time. Only the :window next and the :window newest are looked at.
WITH next AS MATERIALIZED (
  SELECT id, content, created_at FROM {{originals}} d
  WHERE observed = :observed AND created_at > :after
    AND session = :session -- if :session
  ORDER BY created_at LIMIT :window
), newest AS MATERIALIZED (
  SELECT id, content, created_at FROM {{originals}} d
  WHERE observed = :observed AND (SELECT count(*) FROM next) = CAST(:window AS bigint)
    AND created_at > (SELECT max(created_at) FROM next)
    AND session = :session -- if :session
  ORDER BY created_at DESC LIMIT :window
), ranked AS (
  (SELECT id, {{meaning/overlap}} AS overlap
   FROM (SELECT *, {{match/lowered}} AS lowered FROM (TABLE next UNION ALL TABLE newest) d OFFSET 0) d
   ORDER BY overlap DESC, created_at, id LIMIT 3 * :most)
  UNION ALL
  SELECT unnest(CAST(:ids AS text[])), 'Infinity'
), chosen AS (
  SELECT d.*, overlap
  FROM ranked, LATERAL (SELECT * FROM {{observations by key}} d WHERE id = ranked.id OFFSET 0) d
)
SELECT ids, workspace, observed, batch, content, created_at, times_derived,
       {{vector_of_observation}} AS vector,
       (SELECT count(*) FROM newest) = CAST(:window AS bigint) AS others_skipped
FROM (SELECT min(id) AS id, array_agg(DISTINCT id COLLATE "C") AS ids, workspace, observed, content,
             (array_agg(batch ORDER BY created_at DESC))[1] AS batch,
             max(created_at) AS created_at, max(times_derived) AS times_derived
      FROM chosen GROUP BY workspace, observed, content
      ORDER BY max(overlap) DESC, min(created_at), 1 LIMIT :most) d
