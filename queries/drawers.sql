-- Live observations per drawer.
SELECT d.*, c.dream ->> 'last_dream_at' AS dreamt, hashtextextended(c.dream::text, 0) AS dream_mark
FROM (
  SELECT workspace, observer, observed, count(*) AS observations,
         count(*) FILTER (WHERE level = 'explicit') AS explicit,
         count(*) FILTER (WHERE level = 'deductive') AS deductive,
         count(*) FILTER (WHERE level = 'inductive') AS inductive,
         min(created_at) AS first_at, max(created_at) AS last_at
  FROM {{scope/observations}} d
  GROUP BY 1, 2, 3
) d
LEFT JOIN {{collections}} c USING (workspace, observer, observed)
ORDER BY d.workspace COLLATE "C", d.observer COLLATE "C", d.observed COLLATE "C"
