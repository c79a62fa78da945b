-- Those of some observations that came from messages, and the others that the deriver wrote in
-- the same passes. `batch` numbers the passes. Of several copies, one carries the vector.
WITH asked AS MATERIALIZED (
  SELECT id, workspace, session, observed, batch, content, created_at, sync_state
  FROM {{all_observations by key}} d
  WHERE id = ANY (CAST(:ids AS text[]))
    AND (batch -> 0 IS NOT NULL OR EXISTS (SELECT FROM {{citations}} c WHERE observation = d.id))
), written AS (
  SELECT * FROM asked
  UNION
  SELECT d.*
  FROM (SELECT workspace, session, observed, batch, min(created_at) AS at
        FROM asked GROUP BY 1, 2, 3, 4) pass,
  LATERAL (SELECT id, workspace, session, observed, batch, content, created_at, sync_state
           FROM {{observations by key}} d
           -- In a form that no index serves, since the index on time is the narrow one.
           WHERE workspace = pass.workspace AND (session = pass.session) IS TRUE AND batch = pass.batch
             AND created_at BETWEEN pass.at - interval '1 minute' AND pass.at + interval '1 minute'
           OFFSET 0) d
  WHERE d.observed = pass.observed
)
SELECT id, observed AS speaker, content, number AS batch,
       CASE WHEN copy = 1 THEN {{vector_of_observation}} END AS vector
FROM (SELECT *, dense_rank() OVER (ORDER BY batch, workspace, session, observed) AS number,
             row_number() OVER (PARTITION BY batch, workspace, session, observed, content
                                ORDER BY sync_state IN ('failed', 'pending'), id) AS copy
      FROM written ORDER BY number, content COLLATE "C", copy) d
