-- Since when no queue item was purged. Reconciler items wait at no gate, so they date it.
SELECT greatest(min(created_at), {{state/purged_at}}) FROM {{schema}}.queue
WHERE task_type = 'reconciler' AND processed AND error IS NULL
