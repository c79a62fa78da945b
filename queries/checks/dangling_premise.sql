-- Deductions that name premises, none of which is still a live observation.
-- switches :since
WITH deduction AS MATERIALIZED (
  SELECT row_number() OVER () AS number, id, workspace, content, source_ids, internal_metadata
  FROM {{scope/observations}} d WHERE level <> 'explicit'
), linked AS MATERIALIZED (
  -- One pass over the links spares most rows a lookup.
  SELECT number, premise FROM deduction JOIN {{premise_links}} link USING (id)
  WHERE false -- if :since
), named AS MATERIALIZED (
  TABLE linked
  UNION ALL
  SELECT number, p.id
  FROM (SELECT * FROM deduction d WHERE NOT EXISTS (SELECT FROM linked WHERE number = d.number) OFFSET 0) d,
  LATERAL {{premises}} p
), dangling AS (
  SELECT number FROM named
  EXCEPT
  SELECT number FROM named
  JOIN {{observations}} d ON d.id = premise -- unless :since
  WHERE EXISTS (SELECT FROM {{observations by key}} d WHERE d.id = premise OFFSET 0) -- if :since
)
SELECT workspace, count(*) AS deductions, array_agg(id ORDER BY id COLLATE "C") AS examples,
       min(content COLLATE "C") AS content
FROM dangling JOIN deduction USING (number)
GROUP BY 1
ORDER BY workspace COLLATE "C"
