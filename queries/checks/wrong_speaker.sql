-- Derived observations, with copies folded: the newest, or those written nearest to some moments.
WITH chosen AS (
  -- unless :moments
  SELECT id, workspace, session, observed, batch, content, created_at FROM {{scope/observations}} d
  WHERE batch -> 0 IS NOT NULL ORDER BY created_at DESC LIMIT :most
  -- end
  -- if :moments
  SELECT DISTINCT d.*
  FROM unnest(CAST(:sessions AS text[]), CAST(:moments AS timestamptz[])) AS near(session, moment),
  LATERAL (SELECT id, workspace, session, observed, batch, content, created_at
           FROM {{observations}} d
           WHERE session = near.session AND batch -> 0 IS NOT NULL
             AND created_at BETWEEN moment - interval '1 day' AND moment + interval '1 day'
           ORDER BY abs(date_part('epoch', created_at - moment)), id LIMIT :most) d
  -- end
)
SELECT workspace, session, observed, content, {{batch_start}} AS first, {{batch_end}} AS last,
       CASE jsonb_typeof(batch) WHEN 'array' THEN jsonb_array_length(batch) END AS size,
       array_agg(id ORDER BY id COLLATE "C") AS ids, max(created_at) AS created_at
FROM chosen d
WHERE session IS NOT NULL AND {{batch_start}} <= {{batch_end}}
GROUP BY workspace, session, observed, batch, content
ORDER BY first DESC, content COLLATE "C"
