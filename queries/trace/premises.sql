-- Every premise under some observations, at any depth. UNION ends a cycle.
WITH RECURSIVE step(derived, premise) AS (
  SELECT d.id, p.id FROM {{all_observations}} d, LATERAL {{premises}} p
  WHERE d.id = ANY (CAST(:ids AS text[]))
  UNION
  SELECT d.id, p.id FROM step JOIN {{observations}} d ON d.id = step.premise, LATERAL {{premises}} p
)
SELECT DISTINCT premise FROM step WHERE premise IS NOT NULL
