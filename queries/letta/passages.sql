-- Archival memory, less deleted passages and archives.
SELECT p.id, p.archive_id, p.text, p.created_at
FROM {{schema}}.archival_passages p
WHERE p.is_deleted IS NOT TRUE
  AND NOT EXISTS (SELECT FROM {{schema}}.archives a WHERE a.id = p.archive_id AND a.is_deleted)
