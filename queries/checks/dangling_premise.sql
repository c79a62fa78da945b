-- Deductions that name premises, none of which is still a live observation.
WITH deduction AS MATERIALIZED (
  SELECT * FROM {{scope/observations}} d WHERE level <> 'explicit'
), dangling AS (
  SELECT d.id
  -- Without the OFFSET, the join may be made again for each deduction.
  FROM (SELECT d.id, p.id AS named FROM deduction d, LATERAL {{premises}} p OFFSET 0) d
  LEFT JOIN {{observations}} premise ON premise.id = d.named
  GROUP BY d.id
  HAVING count(premise.id) = 0
)
SELECT workspace, count(*) AS deductions, (array_agg(id ORDER BY id COLLATE "C"))[1:5] AS examples,
       min(content COLLATE "C") AS content
FROM dangling JOIN deduction USING (id)
GROUP BY 1
ORDER BY workspace COLLATE "C"
