-- The newest observations about some peers, from the first that may withdraw something, oldest first.
-- They are picked from the newest :walk rows. A peer whose share may go on beyond those is left out,
-- and one with nothing to withdraw has a single row without content.
WITH walked AS MATERIALIZED (
  SELECT id, workspace, observed, content, level, created_at,
         row_number() OVER (PARTITION BY workspace COLLATE "C", observed COLLATE "C"
                            ORDER BY created_at DESC) AS place
  FROM (SELECT id, workspace, observed, content, level, created_at FROM {{originals}} d
        WHERE observed = :observed -- if :observed
        ORDER BY created_at DESC LIMIT :walk) d
), peer AS MATERIALIZED (
  SELECT workspace, observed,
         min(created_at) FILTER (WHERE {{match/lowered}} LIKE ANY (CAST(:hints AS bytea[]))) AS first_at
  FROM unnest(CAST(:workspaces AS text[]), CAST(:subjects AS text[])) AS wanted(workspace, observed)
  LEFT JOIN (SELECT * FROM walked WHERE place <= :newest) d USING (workspace, observed)
  GROUP BY 1, 2
  HAVING max(place) = :newest OR (SELECT count(*) FROM walked) < :walk
)
SELECT peer.workspace, peer.observed, array_agg(id ORDER BY id COLLATE "C") AS ids, content,
       max(created_at) AS created_at, bool_or(level = 'explicit') AS is_explicit
FROM peer
LEFT JOIN walked d ON (d.workspace, d.observed) = (peer.workspace, peer.observed)
                  AND place <= :newest AND created_at >= first_at
GROUP BY 1, 2, content
ORDER BY peer.workspace COLLATE "C", peer.observed COLLATE "C", 5, content COLLATE "C"
