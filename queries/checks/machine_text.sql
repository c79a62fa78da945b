-- Rows that carry one of the clients' markers. Two cheap tests spare most rows the regexes.
WITH message AS MATERIALIZED (
  SELECT workspace, session, peer, 'message' AS place, public_id AS id, m.id AS number,
         created_at, content
  FROM {{scope/messages}} m -- unless :numbers
  -- if :numbers
  FROM (SELECT * FROM {{messages by key}} m WHERE id = ANY (CAST(:numbers AS bigint[])) OFFSET 0) m
  -- end
  WHERE CASE WHEN left(content, 4) = ANY (CAST(:initials AS text[])) OR ascii(content) <= ascii(' ')
             THEN ltrim(left(content, 70), E' \n\r\t') ^@ ANY (CAST(:openings AS text[])) END
     OR CASE WHEN textsend(content) LIKE ANY (CAST(:hint_starts AS bytea[]))
             THEN textsend(content) LIKE ANY (CAST(:hints AS bytea[])) END
), candidate AS MATERIALIZED (
  SELECT * FROM message
  -- unless :numbers
  UNION ALL
  SELECT workspace, session, observed, 'observation', id, NULL, created_at, content
  FROM {{scope/observations}} d WHERE textsend(content) LIKE '%<memory-context>%'
  UNION ALL
  SELECT workspace, session, NULL, 'summary', session, NULL, NULL, content
  FROM {{scope/summaries}} s WHERE strpos(content, '<memory-context>') > 0
  -- end
), marked AS (
  SELECT *, count(*) OVER (PARTITION BY workspace, marker, left(content, 60) COLLATE "C") AS repeats
  FROM (SELECT c.*, (SELECT marker.number FROM unnest(CAST(:patterns AS text[]))
                            WITH ORDINALITY AS marker(pattern, number)
                     WHERE c.content COLLATE "C" ~ pattern LIMIT 1) - 1 AS marker
        FROM candidate c OFFSET 0) c
  WHERE marker IS NOT NULL
)
SELECT workspace, marker, place, count(*) AS rows, count(DISTINCT session) AS sessions,
       max(repeats) AS repeats, max(created_at) AS last_at,
       array_remove(array_agg(DISTINCT peer COLLATE "C"), NULL) AS peers,
       (array_agg(id ORDER BY created_at DESC, id COLLATE "C"))
         [1:CASE place WHEN 'message' THEN 5 ELSE count(*)::int END] AS examples,
       array_remove(array_agg(number), NULL) AS numbers,
       min(content COLLATE "C") AS content
FROM marked
GROUP BY 1, 2, 3
ORDER BY workspace COLLATE "C", marker, place
