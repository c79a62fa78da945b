-- What deleting each of some sessions would take with it.
WITH wanted AS (
  SELECT * FROM unnest(CAST(:workspaces AS text[]), CAST(:sessions AS text[])) AS w(workspace, session)
)
SELECT workspace, session, coalesce(said.n, 0) AS messages, coalesce(noted.n, 0) AS observations
FROM wanted
LEFT JOIN (SELECT workspace, session, count(*) AS n FROM {{messages}} m
           WHERE session = ANY (CAST(:sessions AS text[])) GROUP BY 1, 2
) said USING (workspace, session)
LEFT JOIN (SELECT workspace, session, count(*) AS n FROM {{observations}} d
           WHERE session = ANY (CAST(:sessions AS text[])) AND id <> ALL (CAST(:forgotten AS text[]))
           GROUP BY 1, 2
) noted USING (workspace, session)
ORDER BY workspace COLLATE "C", session COLLATE "C"
