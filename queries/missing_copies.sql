-- What each target drawer lacks of its speaker's own drawer, oldest first. Deductions stay
-- behind, since the API would store them as plain facts.
SELECT *, count(*) OVER () AS total
FROM (
  SELECT t.workspace, t.observer, t.observed, d.content COLLATE "C" AS content,
         (array_agg(d.session ORDER BY m.peer IS NULL, d.created_at))[1] AS session,
         bool_or(m.peer IS NOT NULL) AS was_member, min(d.created_at) AS created_at
  FROM unnest(CAST(:workspaces AS text[]), CAST(:observers AS text[]), CAST(:speakers AS text[]),
              CAST(:everything AS boolean[])) AS t(workspace, observer, observed, everything)
  JOIN {{scope/observations}} d
    ON (d.workspace, d.observer, d.observed) = (t.workspace, t.observed, t.observed)
  LEFT JOIN {{members}} m ON (m.workspace, m.session, m.peer) = (t.workspace, d.session, t.observer)
  WHERE d.level = 'explicit' AND (t.everything OR m.peer IS NOT NULL)
    AND NOT EXISTS (SELECT FROM {{observations}} held
                    WHERE (held.workspace, held.observer, held.observed, held.content)
                        = (t.workspace, t.observer, t.observed, d.content))
  GROUP BY 1, 2, 3, 4
) missing
ORDER BY workspace COLLATE "C", observer COLLATE "C", observed COLLATE "C", created_at, content
LIMIT :limit
