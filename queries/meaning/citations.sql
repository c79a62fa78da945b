-- The messages that each of some observations cites: its own peer's, other speakers', and how many are gone.
SELECT c.observation,
       coalesce(array_agg(m.id ORDER BY m.id) FILTER (WHERE is_own), '{}') AS own,
       coalesce(array_agg(m.id ORDER BY m.id) FILTER (WHERE NOT is_own), '{}') AS context,
       count(*) FILTER (WHERE m.id IS NULL) AS gone
FROM unnest(CAST(:ids AS text[])) AS wanted(id)
CROSS JOIN LATERAL (SELECT * FROM {{citations}} c WHERE c.observation = wanted.id OFFSET 0) c
LEFT JOIN LATERAL (SELECT id, {{cites_own}} AS is_own
                   FROM {{messages by key}} m WHERE public_id = c.message OFFSET 0) m ON true
GROUP BY 1
