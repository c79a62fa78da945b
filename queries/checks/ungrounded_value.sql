-- Derived observations with a number that does not plainly stand in a message of their batch,
-- each with all that the deriver saw. Python then allows for other ways to write the number.
-- The test is on bytes, since substr() on text counts characters from the start.
WITH unseen AS MATERIALIZED (
  SELECT d.id, d.workspace, d.session, d.observed, d.batch, d.content, d.created_at
  FROM (SELECT id, workspace, session, observed, batch, content, created_at,
               {{batch_array}} AS ids,
               (regexp_matches(replace(content, observed, '') COLLATE "C",
                               '[0-9](?:[.,]?[0-9])+', 'g'))[1] AS number
        FROM {{scope/observations}} d -- unless :ids
        -- if :ids
        FROM (SELECT * FROM {{observations by key}} d WHERE id = ANY (CAST(:ids AS text[])) OFFSET 0) d
        -- end
        WHERE batch -> 0 IS NOT NULL AND level = 'explicit' AND session IS NOT NULL) d
  -- The deriver writes dates out in full, and takes the year from the clock.
  WHERE CASE length(number) WHEN 2 THEN false
                            WHEN 4 THEN number <> date_part('year', created_at)::text ELSE true END
    AND NOT EXISTS (
      SELECT FROM (SELECT textsend(content) AS bytes, position(textsend(number) IN textsend(content)) AS at
                   FROM {{messages by key}} m WHERE m.id = ANY (d.ids) OFFSET 0) m
      WHERE CASE WHEN at > 0 THEN
          (at = 1 OR position(substr(bytes, at - 1, 1) IN '0123456789.,') = 0)
          AND position(substr(ltrim(substr(bytes, at + length(number), 2), '.,') || ' ', 1, 1)
                       IN '0123456789') = 0 END
      OFFSET 0)
), doubtful AS MATERIALIZED (
  SELECT min(id COLLATE "C") AS id, workspace, session, observed, batch, content COLLATE "C" AS content,
         max(created_at) AS created_at, array_agg(DISTINCT id) AS ids
  FROM unseen GROUP BY 2, 3, 4, 5, 6
)
SELECT d.id, d.ids, d.workspace, d.session, d.observed, d.content, d.created_at,
       {{seen_text}} AS seen,
       ARRAY(SELECT peer FROM {{members by key}} m WHERE (m.workspace, m.session) = (d.workspace, d.session)
       ) AS peers
FROM doubtful d
ORDER BY d.created_at DESC, d.id
