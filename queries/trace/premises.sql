-- Every premise under some observations, at any depth. UNION ends a cycle.
WITH RECURSIVE step(derived, premise) AS (
  SELECT d.id, p.id FROM {{all_observations}} d, LATERAL {{premises}} p
  WHERE d.id = ANY (CAST(:ids AS text[]))
  UNION
  SELECT d.id, p.id FROM step,
  LATERAL (SELECT * FROM {{observations by key}} d WHERE d.id = step.premise OFFSET 0) d,
  LATERAL {{premises}} p
)
SELECT DISTINCT premise FROM step WHERE premise IS NOT NULL
