-- What a speaker's own drawer got in a session before an observer's drawer began to fill there.
-- Times pick the sessions to look at; message ids decide, since copies are written moments apart.
-- switches :since
WITH promised AS (
  SELECT * FROM unnest(CAST(:workspaces AS text[]), CAST(:sessions AS text[]),
                       CAST(:observers AS text[]), CAST(:speakers AS text[])
  ) AS r(workspace, session, observer, observed)
), route AS MATERIALIZED (
  TABLE promised -- unless :since
  -- if :since
  -- Where all that the window holds has its copy, nothing earlier needs to be read.
  SELECT DISTINCT r.* FROM promised r
  JOIN {{observations}} d ON (d.workspace, d.session, d.observer, d.observed)
                           = (r.workspace, r.session, r.observed, r.observed)
  WHERE {{scope/in_window}}
    AND NOT EXISTS (SELECT FROM {{all_observations}} held
                    WHERE (held.workspace, held.observer, held.observed, held.content)
                        = (r.workspace, r.observer, r.observed, d.content) AND {{scope/in_window}})
  -- end
), began AS MATERIALIZED (
  SELECT workspace, session, observer, observed, min(created_at) AS first_at
  FROM {{all_observations}} d
  WHERE batch IS NOT NULL AND EXISTS (SELECT FROM route)
  GROUP BY 1, 2, 3, 4
), late AS MATERIALIZED (
  SELECT r.*, c.created_at AS drawer_created_at, c.dream IS NOT NULL AS has_dreamt,
         (SELECT min({{batch_start}}) FROM {{all_observations by key}} d
          WHERE (d.workspace, d.session, d.observer, d.observed)
              = (r.workspace, r.session, r.observer, r.observed)) AS first_message
  FROM route r
  JOIN began own ON (own.workspace, own.session, own.observer, own.observed)
                  = (r.workspace, r.session, r.observed, r.observed)
  LEFT JOIN began theirs ON (theirs.workspace, theirs.session, theirs.observer, theirs.observed)
                          = (r.workspace, r.session, r.observer, r.observed)
  LEFT JOIN {{collections}} c ON (c.workspace, c.observer, c.observed)
                               = (r.workspace, r.observer, r.observed)
  WHERE own.first_at < theirs.first_at - interval '0.2 seconds' OR theirs.first_at IS NULL
), missing AS (
  SELECT late.workspace, late.observer, late.observed, d.session, d.id, d.created_at, d.content,
         late.has_dreamt AND d.created_at > late.drawer_created_at AS maybe_merged,
         count(*) OVER (PARTITION BY late.workspace, late.observer, late.observed, d.session) AS run
  FROM late
  JOIN {{observations}} d ON (d.workspace, d.session, d.observer, d.observed)
                           = (late.workspace, late.session, late.observed, late.observed)
  WHERE {{batch_start}} < coalesce(late.first_message, 9e18)
    AND (late.observer, d.id) NOT IN (SELECT * FROM unnest(CAST(:spared AS text[]),
                                                           CAST(:withheld AS text[])))
    -- A batch that is still being saved has not reached every drawer yet.
    AND NOT EXISTS (SELECT FROM {{state/items}} q WHERE q.message_id = {{batch_start}} AND q.pending)
    AND NOT EXISTS (SELECT FROM {{all_observations}} held
                    WHERE (held.workspace, held.observer, held.observed, held.content)
                        = (late.workspace, late.observer, late.observed, d.content))
)
SELECT workspace, observer, observed, count(DISTINCT content COLLATE "C") AS missing,
       array_agg(DISTINCT session COLLATE "C") AS sessions, max(created_at) AS last_at,
       (array_agg(id ORDER BY created_at, id COLLATE "C"))[1:5] AS examples
FROM missing
-- A dream merges a few observations away in a drawer that was already filling; that is no gap.
WHERE {{scope/in_window}} AND NOT (maybe_merged AND run < 10)
GROUP BY 1, 2, 3
ORDER BY workspace COLLATE "C", observer COLLATE "C", observed COLLATE "C"
