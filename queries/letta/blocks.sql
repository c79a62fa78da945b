-- Each live block as it reads now.
SELECT id, label, value AS text, updated_at
FROM {{schema}}.block
WHERE is_deleted IS NOT TRUE
ORDER BY id
