-- An even sample in time of the newest observations in one drawer, with their vectors, oldest first.
SELECT created_at, {{vector_of_observation}} AS vector
FROM (SELECT DISTINCT ON (part) id, created_at
      FROM (SELECT id, created_at, ntile(:most) OVER (ORDER BY created_at, id) AS part
            FROM (SELECT id, created_at FROM {{originals}} d
                  WHERE observer = :observer AND observed = :observed AND NOT lacks_vector
                  ORDER BY created_at DESC LIMIT :newest) d) d
      ORDER BY part, created_at, id) d
ORDER BY created_at, id COLLATE "C"
