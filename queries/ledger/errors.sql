-- The errors with which some messages' queue items ended.
SELECT q.error
FROM unnest(CAST(:ids AS bigint[])) AS wanted(id),
LATERAL (SELECT id, error FROM {{queue by key}} q
         WHERE message_id = wanted.id AND task_type = 'representation' AND error IS NOT NULL OFFSET 0) q
ORDER BY q.id
