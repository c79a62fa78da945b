-- Deductions that name premises, none of which is still a live observation.
WITH deduction AS MATERIALIZED (
  SELECT * FROM {{scope/observations}} d WHERE level <> 'explicit'
), dangling AS (
  SELECT d.id FROM deduction d
  CROSS JOIN LATERAL {{premises}} p
  LEFT JOIN {{observations}} premise ON premise.id = p.id
  GROUP BY d.id
  HAVING count(premise.id) = 0
)
SELECT workspace, count(*) AS deductions, (array_agg(id ORDER BY id COLLATE "C"))[1:5] AS examples,
       min(content COLLATE "C") AS content
FROM dangling JOIN deduction USING (id)
GROUP BY 1
ORDER BY workspace COLLATE "C"
