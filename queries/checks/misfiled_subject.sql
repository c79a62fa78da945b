-- Observations that open with the name of another member of the session and never name the
-- peer whose drawer they are in. Copies count once.
WITH opening AS MATERIALIZED (
  SELECT id, workspace, session, observed, content,
         lower(substring(left(content, 520) COLLATE "C" FROM '^[A-Za-z0-9_-]+')) AS word
  FROM {{scope/observations}} d
  WHERE NOT starts_with(content, observed) AND level = 'explicit' AND observer = observed
    AND strpos(lower(content COLLATE "C"), lower(observed COLLATE "C")) = 0
)
SELECT o.workspace, o.observed, m.peer AS subject, count(DISTINCT o.content COLLATE "C") AS misfiled,
       array_agg(o.id ORDER BY o.id COLLATE "C") AS examples,
       min(o.content COLLATE "C") AS content
FROM opening o
JOIN {{members}} m ON (m.workspace, m.session) = (o.workspace, o.session)
                  AND lower(m.peer COLLATE "C") = o.word
GROUP BY 1, 2, 3
ORDER BY o.workspace COLLATE "C", o.observed COLLATE "C", m.peer COLLATE "C"
