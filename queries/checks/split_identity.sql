-- The peers that observations in scope are about.
SELECT workspace, array_agg(observed) AS peers
FROM (SELECT workspace, observed FROM {{scope/observations}} d GROUP BY 1, 2) d
GROUP BY 1
