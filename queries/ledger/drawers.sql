-- Each drawer's observations per session, whatever the time, and what its dreams left.
SELECT d.*, c.dream ->> 'last_dream_at' AS dreamt,
       (workspace, observer, observed) IN (SELECT workspace, observer, observed FROM {{cards}} c) AS has_card
FROM (SELECT workspace, observer, observed, session,
             count(*) FILTER (WHERE deleted_at IS NULL) AS observations,
             count(*) FILTER (WHERE deleted_at IS NOT NULL) AS deleted,
             count(*) FILTER (WHERE level <> 'explicit') AS concluded
      FROM {{all_observations}} d WHERE {{scope/holds_card}}
      GROUP BY 1, 2, 3, 4) d
LEFT JOIN {{collections}} c USING (workspace, observer, observed)
ORDER BY workspace COLLATE "C", observer COLLATE "C", observed COLLATE "C", session COLLATE "C"
