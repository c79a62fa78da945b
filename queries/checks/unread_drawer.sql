-- Observations about each peer that no drawer of a reader holds, copies counted once.
-- Dreams reword each drawer in their own way, so where a reader has a drawer about the peer,
-- deductions do not count, nor do observations from sessions that its dreams have consolidated.
-- switches :since
WITH reader AS (
  SELECT * FROM unnest(CAST(:reader_workspaces AS text[]), CAST(:reader_observers AS text[]),
                       CAST(:reader_observed AS text[])) AS r(workspace, observer, observed)
), neighbour AS (
  SELECT * FROM unnest(CAST(:workspaces AS text[]), CAST(:peers AS text[])) AS n(workspace, observed)
), followed AS MATERIALIZED (
  SELECT workspace, observed, session, min(d.created_at) AS since,
         bool_or(c.dream IS NOT NULL) AS has_dreamt
  FROM {{observations}} d
  JOIN reader USING (workspace, observer, observed)
  LEFT JOIN {{collections}} c USING (workspace, observer, observed)
  GROUP BY 1, 2, 3
), copy AS (
  SELECT workspace, observed, hashtextextended(content COLLATE "C", 0) AS fingerprint, d.id,
         d.created_at,
         observer, (workspace, observer, observed) IN (SELECT * FROM reader) AS is_read,
         {{scope/holds_observation}}
         AND NOT (level <> 'explicit'
                  AND (workspace, observed) IN (SELECT workspace, observed FROM followed))
         AND (f.has_dreamt AND d.created_at >= f.since AND {{batch_start}} IS NOT NULL) IS NOT TRUE
         AS counts
  FROM {{observations}} d
  JOIN neighbour USING (workspace, observed)
  LEFT JOIN followed f USING (workspace, observed, session)
  -- if :since
  WHERE hashtextextended(content COLLATE "C", 0) IN (
    SELECT hashtextextended(content COLLATE "C", 0) FROM {{scope/observations}} d)
  -- end
), unread AS (
  SELECT workspace, observed, min(id COLLATE "C") AS id, min(observer COLLATE "C") AS observer,
         bool_or(observer = observed) AS in_own_drawer, min(created_at) AS created_at
  FROM copy
  GROUP BY workspace, observed, fingerprint
  HAVING NOT bool_or(is_read) AND bool_or(counts)
)
SELECT workspace, observed, count(*) AS unread, max(created_at) AS last_at,
       CASE WHEN bool_or(in_own_drawer) THEN observed COLLATE "C" ELSE min(observer) END AS observer,
       (array_agg(id ORDER BY id))[1:5] AS examples
FROM unread
GROUP BY 1, 2
ORDER BY workspace COLLATE "C", 3 DESC, observed COLLATE "C"
