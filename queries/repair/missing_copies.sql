-- What each target drawer lacks of its speaker's own drawer, oldest first. Deductions stay
-- behind, since the API would store them as plain facts.
WITH target AS (
  SELECT * FROM unnest(CAST(:workspaces AS text[]), CAST(:observers AS text[]),
                       CAST(:speakers AS text[]), CAST(:everything AS boolean[])
  ) AS t(workspace, observer, observed, everything)
), original AS (
  SELECT workspace, observed, content, max(created_at) AS created_at
  FROM {{observations}} d
  WHERE observer = observed AND (workspace, observed) IN (SELECT workspace, observed FROM target)
  GROUP BY 1, 2, 3
), newest_held AS MATERIALIZED (
  -- An earlier copy is as old as its original.
  SELECT workspace, observer, observed,
         {{repair/wording}} AS wording,
         max(coalesce(original.created_at, d.created_at)) AS newest_at
  FROM target
  JOIN {{observations}} d USING (workspace, observer, observed)
  LEFT JOIN original USING (workspace, observed, content)
  GROUP BY 1, 2, 3, 4
), missing AS (
  SELECT t.workspace, t.observer, t.observed, d.content COLLATE "C" AS content,
         {{repair/wording}} AS wording, array_agg(d.id) AS ids,
         (array_agg(d.session ORDER BY m.peer IS NULL, d.created_at))[1] AS session,
         bool_or(m.peer IS NOT NULL) AS was_member, max(d.created_at) AS created_at
  FROM target t
  JOIN {{scope/observations}} d
    ON (d.workspace, d.observer, d.observed) = (t.workspace, t.observed, t.observed)
  LEFT JOIN {{members}} m ON (m.workspace, m.session, m.peer) = (t.workspace, d.session, t.observer)
  WHERE d.level = 'explicit' AND (t.everything OR m.peer IS NOT NULL)
    AND NOT EXISTS (SELECT FROM {{observations}} held
                    WHERE (held.workspace, held.observer, held.observed, held.content)
                        = (t.workspace, t.observer, t.observed, d.content))
  GROUP BY 1, 2, 3, 4, 5
)
SELECT missing.*, (newest_at > created_at) IS TRUE AS outdated, count(*) OVER () AS total
FROM missing
LEFT JOIN newest_held USING (workspace, observer, observed, wording)
ORDER BY outdated, workspace COLLATE "C", observer COLLATE "C", observed COLLATE "C", created_at,
         content
LIMIT :limit
