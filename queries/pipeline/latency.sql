-- Seconds from each batch's oldest message to its first observation: in all, per workspace and
-- per speaker. The gate opened by age if the batch was small and took that long, and otherwise
-- with its newest message. Batches that a client backdated are left out.
WITH batch AS (
  SELECT d.workspace, d.observed AS speaker, d.derived_at, said.*,
         date_part('epoch', d.derived_at - said.oldest) AS total,
         date_part('epoch', said.newest - said.oldest) AS filling
  FROM {{batches}} d,
  LATERAL (
    SELECT min(m.created_at) AS oldest, max(m.created_at) AS newest, sum(m.token_count) AS tokens,
           (array_agg(m.id ORDER BY m.created_at))[1] AS oldest_id
    FROM {{batch_spans}} span,
    LATERAL (SELECT * FROM {{scope/messages by key}} m WHERE id BETWEEN span.first AND span.last OFFSET 0) m
    WHERE m.peer = d.observed AND m.session = coalesce(d.session, m.session)
  ) said
  WHERE d.derived_at >= said.newest
), timed AS (
  SELECT workspace, speaker, total, oldest_id,
         CASE WHEN :flush THEN 0
              WHEN tokens < :gate AND :max_age > 0 AND total >= :max_age THEN greatest(:max_age, filling)
              ELSE filling END AS gate
  FROM batch
  WHERE total <= 60 OR (SELECT {{arrival}} FROM {{messages by key}} m WHERE m.id = oldest_id) IS NULL
), binned AS (
  SELECT *, width_bucket(total - gate, CAST(:edges AS float8[])) AS bucket FROM timed
)
SELECT workspace, speaker, bucket, count(*) AS batches,
       percentile_cont(ARRAY[0.5, 0.95, 1]) WITHIN GROUP (ORDER BY total) AS total,
       percentile_cont(ARRAY[0.5, 0.95, 1]) WITHIN GROUP (ORDER BY gate) AS gate,
       percentile_cont(ARRAY[0.5, 0.95, 1]) WITHIN GROUP (ORDER BY total - gate) AS work,
       (max(ARRAY[total, oldest_id]))[2]::bigint AS slowest
FROM binned
GROUP BY GROUPING SETS ((), (bucket), (workspace), (workspace, speaker))
HAVING count(*) > 0
ORDER BY workspace COLLATE "C", speaker COLLATE "C", bucket
