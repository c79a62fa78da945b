-- Every drawer with an observation or a card that some observers hold, or a scope in their workspace.
WITH held AS MATERIALIZED (
  SELECT DISTINCT workspace, observer, observed FROM {{observations}} d
  WHERE observer = ANY (CAST(:observers AS text[])) OR starts_with(observer, 'scope.')
  UNION
  SELECT workspace, observer, observed FROM {{cards}} c
)
SELECT * FROM held
WHERE observer = ANY (CAST(:observers AS text[])) OR starts_with(observer, 'scope.')
ORDER BY workspace COLLATE "C", observer COLLATE "C", observed COLLATE "C"
