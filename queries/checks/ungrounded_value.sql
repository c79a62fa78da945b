-- Derived observations with a number that does not plainly stand in a message of their batch,
-- each with all that the deriver saw. Python then allows for other ways to write the number.
WITH stated AS MATERIALIZED (
  SELECT min(id COLLATE "C") AS id, workspace, session, observed, batch, content COLLATE "C" AS content,
         max(created_at) AS created_at
  FROM {{scope/observations}} d
  WHERE batch -> 0 IS NOT NULL AND level = 'explicit' AND session IS NOT NULL
    AND replace(content, observed, '') COLLATE "C" ~ '[0-9][0-9.,][0-9]'
  GROUP BY 2, 3, 4, 5, 6
), doubtful AS MATERIALIZED (
  SELECT * FROM stated d
  WHERE EXISTS (
    SELECT FROM regexp_matches(replace(content, observed, ''), '[0-9]+(?:[.,][0-9]+)+|[0-9]{3,}', 'g') found,
    LATERAL (SELECT found[1] COLLATE "default" AS number) value
    -- The deriver writes dates out in full, and takes the year from the clock.
    WHERE number <> date_part('year', d.created_at)::text
      AND NOT EXISTS (
        SELECT FROM {{batch_ids}} listed,
        LATERAL (SELECT m.content, strpos(m.content, number) AS place FROM {{messages}} m
                 WHERE m.id = listed.id OFFSET 0) m
        WHERE CASE WHEN place > 0 THEN
          substr(m.content, place - 1, 1) COLLATE "C" !~ '[0-9.,]'
          AND substr(m.content, place + length(number), 2) COLLATE "C" !~ '^[.,]?[0-9]' END))
)
SELECT d.id, d.workspace, d.session, d.observed, d.content, d.created_at,
       (SELECT string_agg(content, E'\n') FROM {{seen_messages}} seen) AS seen,
       ARRAY(SELECT peer FROM {{members}} m WHERE (m.workspace, m.session) = (d.workspace, d.session)
       ) AS peers
FROM doubtful d
-- Without its messages an observation cannot be judged.
WHERE EXISTS (SELECT FROM {{messages}} m WHERE m.id = {{batch_start}})
ORDER BY d.created_at DESC, d.id
