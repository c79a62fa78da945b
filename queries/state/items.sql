-- The queue items that derive messages. Summary items carry a message id too, and do not count.
SELECT *, NOT processed AS pending, error IS NOT NULL AS failed
FROM {{queue}} q WHERE task_type = 'representation'
