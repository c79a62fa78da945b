-- Observations by id, with how each came to be.
-- switches :pattern
SELECT id, workspace, observer, observed, session, level, content, times_derived, created_at,
       copied_from, deleted_at IS NOT NULL AS deleted, {{match/regex_hit}} AS regex_hit,
       {{match/exactly}} -- if :pattern
       NULL -- unless :pattern
       AS contains_text,
       CASE WHEN EXISTS (SELECT FROM {{citations}} c WHERE c.observation = d.id) THEN 'cited'
            WHEN {{batch_start}} IS NOT NULL THEN 'batch'
            WHEN d.batch = '[]' OR EXISTS (SELECT FROM {{premises}} p) THEN 'premise'
       END AS origin
FROM {{all_observations by key}} d
WHERE id = ANY (CAST(:ids AS text[]))
ORDER BY created_at, id COLLATE "C"
