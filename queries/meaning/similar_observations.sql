-- The derived observations with the most of some words, one copy of each.
SELECT min(id) AS id, content
FROM (SELECT id, batch, content, {{meaning/overlap}} AS overlap
      FROM {{scope/observations}} d, lower(content COLLATE "C") AS lowered
      WHERE level = 'explicit'
      ORDER BY overlap DESC, batch DESC, id LIMIT 4 * :most) d
GROUP BY batch, content
ORDER BY max(overlap) DESC, batch DESC, 1
LIMIT :most
