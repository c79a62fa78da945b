-- Later (or :earlier) observations about the same peer whose wording differs only in its numbers.
-- switches :earlier :pattern
SELECT min(d.id COLLATE "C") AS id, d.workspace, d.observed, d.content,
       max(d.created_at) AS created_at, array_agg(DISTINCT d.id COLLATE "C") AS ids,
       count(*) OVER () AS total
FROM (SELECT id, workspace, observed, content, created_at FROM {{originals}} d
      WHERE observed = ANY (CAST(:subjects AS text[])) AND content LIKE ANY (CAST(:outlines AS text[]))
        AND session = :session -- if :session
        AND created_at > :first_time -- unless :earlier
      OFFSET 0) d
JOIN unnest(CAST(:workspaces AS text[]), CAST(:peers AS text[]), CAST(:wordings AS text[]),
            CAST(:times AS timestamptz[])) AS known(workspace, observed, wording, created_at)
  ON d.workspace = known.workspace AND d.observed = known.observed
 AND d.created_at > known.created_at -- unless :earlier
 AND d.created_at < known.created_at -- if :earlier
 AND d.content COLLATE "C" ~ known.wording
WHERE d.content <> ALL (CAST(:contents AS text[]))
GROUP BY d.workspace, d.observed, d.content
HAVING NOT {{match/exactly}} -- if :pattern
ORDER BY 5 DESC, 1
LIMIT :limit
