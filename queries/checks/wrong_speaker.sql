-- Derived observations, with copies folded: the newest, or those written nearest to some moments.
WITH chosen AS (
  -- unless :moments
  SELECT id, workspace, session, observed, batch, content, created_at FROM {{scope/observations}} d
  WHERE batch -> 0 IS NOT NULL ORDER BY created_at DESC LIMIT :most
  -- end
  -- if :moments
  SELECT DISTINCT id, workspace, session, observed, batch, content, created_at
  FROM (SELECT d.*, row_number() OVER (PARTITION BY d.session, moment
                                       ORDER BY abs(date_part('epoch', created_at - moment)), id) AS place
        FROM unnest(CAST(:sessions AS text[]), CAST(:moments AS timestamptz[])) AS near(session, moment)
        JOIN {{observations}} d USING (session)
        WHERE d.session = ANY (CAST(:sessions AS text[])) AND batch -> 0 IS NOT NULL
          AND created_at BETWEEN moment - interval '1 day' AND moment + interval '1 day') d
  WHERE place <= :most
  -- end
)
SELECT workspace, session, observed, content, {{batch_start}} AS first, {{batch_end}} AS last,
       array_agg(id ORDER BY id COLLATE "C") AS ids
FROM chosen d
WHERE session IS NOT NULL AND {{batch_start}} <= {{batch_end}}
GROUP BY workspace, session, observed, batch, content
ORDER BY first DESC, content COLLATE "C"
