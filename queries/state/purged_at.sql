-- By when the last purge of successful queue items was over. Its own item outlives it, and may
-- have waited for a worker.
SELECT max(created_at) + interval '10 minutes' FROM {{schema}}.queue
WHERE task_type = 'reconciler' AND processed AND work_unit_key = 'reconciler:cleanup_queue'
