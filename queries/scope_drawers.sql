-- Live observations in the drawers of Honcho's scopes, by session. Those of dreams have none here.
SELECT workspace, observer, observed, CASE WHEN level = 'explicit' THEN session END AS session,
       count(*) AS observations
FROM {{scope/observations}} d
WHERE EXISTS (SELECT FROM {{peers}} p WHERE is_scope)
  AND observer IN (SELECT name FROM {{peers}} p WHERE is_scope)
GROUP BY 1, 2, 3, 4
