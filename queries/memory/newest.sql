-- The newest observations in scope, and how many there are. Copies are folded.
-- switches :since
WITH own AS (
  SELECT id, workspace, observer, observed, content COLLATE "C", created_at, copied_from,
         row_number() OVER (PARTITION BY content COLLATE "C", workspace, observed, observer
                            ORDER BY created_at, id) AS nth
  FROM {{scope/observations}} d
  WHERE observed = :observed -- if :observed
)
SELECT (array_agg(id ORDER BY observer <> observed, created_at, id COLLATE "C"))[1] AS id,
       array_agg(id ORDER BY observer COLLATE "C") AS ids,
       array_agg(observer ORDER BY observer COLLATE "C") AS observers,
       count(*) OVER () AS total
FROM own
GROUP BY content, workspace, observed, nth
-- if :since
-- What was only copied into a scope in that time was learned before.
HAVING bool_or(copied_from IS NULL)
-- end
ORDER BY min(created_at) DESC, content
LIMIT :limit
