-- The dream records that have the text, each once, newest first.
SELECT kind, workspace, observer, observed, id, content, max(created_at) AS created_at,
       max(created_at) FILTER (WHERE dropped) AS dropped_at,
       max(created_at) FILTER (WHERE added) AS added_at,
       (array_agg(run ORDER BY created_at DESC) FILTER (WHERE dropped))[1] AS dropped_by,
       (array_agg(run ORDER BY created_at DESC) FILTER (WHERE added))[1] AS added_by,
       {{match/regex_hit}} AS regex_hit
FROM (SELECT * FROM {{scope/dream_records}} r OFFSET 0) r
WHERE {{match/exactly}}
GROUP BY 1, 2, 3, 4, 5, 6
ORDER BY 7 DESC NULLS LAST, workspace COLLATE "C", observer COLLATE "C", observed COLLATE "C",
         content COLLATE "C"
