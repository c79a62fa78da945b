-- The explicit ones of the newest observations about each peer, with copies folded, for the peers written
-- about most recently. An occasion is one day of one session. Peers with too few of them are left out.
WITH recent AS (
  SELECT id, workspace, observed, created_at FROM {{scope/observations}} d
  WHERE observed = :observed -- if :observed
  ORDER BY created_at DESC LIMIT :newest
), chosen AS MATERIALIZED (
  SELECT d.id, d.workspace, d.observer, d.observed, d.content, d.created_at, {{batch_start}} AS batch,
         concat(d.session, ' ', CAST(d.created_at AS date)) AS occasion
  FROM (SELECT id, row_number() OVER (PARTITION BY workspace, observed
                                      ORDER BY created_at DESC, id COLLATE "C") AS place
        FROM recent) ranked,
  LATERAL (SELECT * FROM {{observations by key}} d WHERE id = ranked.id OFFSET 0) d
  WHERE place <= :each AND d.level = 'explicit'
), peer AS (
  SELECT workspace, observed FROM chosen GROUP BY 1, 2
  HAVING count(DISTINCT occasion) >= :fewest
     AND bool_or(id = ANY (CAST(:ids AS text[]))) -- if :ids
  ORDER BY max(created_at) DESC, workspace COLLATE "C", observed COLLATE "C" LIMIT :peers
)
SELECT ids, workspace, observers, observed, batch, content, created_at, occasion,
       {{vector_of_observation}} AS vector
FROM (SELECT min(id COLLATE "C") COLLATE "default" AS id, workspace, observed, content,
             min(batch) AS batch, min(created_at) AS created_at,
             array_agg(id ORDER BY id COLLATE "C") AS ids,
             array_agg(observer ORDER BY id COLLATE "C") AS observers,
             min(occasion COLLATE "C") AS occasion
      FROM chosen WHERE (workspace, observed) IN (TABLE peer)
      GROUP BY workspace, observed, content
      ORDER BY workspace COLLATE "C", observed COLLATE "C", min(created_at), 1) d
