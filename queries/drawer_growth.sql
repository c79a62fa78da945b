-- Live observations per drawer and period, by when they were written.
SELECT workspace, observer, observed, date_trunc(:period, created_at) AS start,
       count(*) AS added,
       sum(count(*)) OVER (PARTITION BY workspace, observer, observed
                           ORDER BY min(created_at))::bigint AS total
FROM {{scope/observations}} d
WHERE observer = :observer AND observed = :observed -- if :observer
GROUP BY 1, 2, 3, 4
ORDER BY workspace COLLATE "C", observer COLLATE "C", observed COLLATE "C", 4
