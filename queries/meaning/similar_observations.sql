-- The derived observations with the most of some words, one copy of each.
SELECT min(id) AS id, content
FROM (SELECT id, batch, content, {{meaning/overlap}} AS overlap
      FROM (SELECT id, batch, content, {{match/lowered}} AS lowered FROM {{scope/observations in full}} d
            WHERE level = 'explicit' OFFSET '0') d
      ORDER BY overlap DESC, batch DESC, id LIMIT 4 * :most) d
GROUP BY batch, content
ORDER BY max(overlap) DESC, batch DESC, 1
LIMIT :most
