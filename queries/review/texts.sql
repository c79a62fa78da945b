-- The texts and vectors of some observations.
SELECT id, content, {{vector_of_observation}} AS vector
FROM {{observations by key}} d WHERE id = ANY (CAST(:ids AS text[]))
