-- The peers that observations in scope are about. None if every drawer is about one of :speakers.
SELECT workspace, array_agg(observed) AS peers
FROM (SELECT workspace, observed FROM {{scope/observations}} d
      WHERE EXISTS (SELECT workspace, observed FROM {{collections}} c
                    EXCEPT
                    SELECT * FROM unnest(CAST(:workspaces AS text[]), CAST(:speakers AS text[])))
      GROUP BY 1, 2) d
GROUP BY 1
