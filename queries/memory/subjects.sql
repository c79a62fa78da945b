-- The peers that observations in scope are about, the most recently written first.
SELECT workspace, observed, count(*) OVER () AS total
FROM {{scope/observations}} d
WHERE observed = :observed -- if :observed
GROUP BY 1, 2
ORDER BY max(created_at) DESC, workspace COLLATE "C", observed COLLATE "C"
LIMIT :most
