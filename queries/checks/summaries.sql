-- Every summary in scope.
SELECT workspace, session, content FROM {{scope/summaries}} s
ORDER BY workspace COLLATE "C", session COLLATE "C", kind
