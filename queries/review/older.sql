-- Every observation about one peer up to a time, with one copy's text and vector.
SELECT id, ids, workspace, observed, session, level, first_message, last_message, created_at,
       characters, times_derived, {{vector_of_observation}} AS vector,
       (SELECT left(content, 2000) FROM {{observations by key}} own WHERE own.id = d.id) AS content
FROM {{review/folded}} d
WHERE created_at <= :newest
