-- The lines that dreams last took off cards, and that no card about their peer has today.
SELECT DISTINCT ON (created_at, content) kind, workspace, observer, observed, id, content,
       created_at, created_at AS dropped_at, run AS dropped_by
FROM (SELECT * FROM {{scope/dream_records}} r OFFSET 0) r
WHERE kind = 'card' AND dropped
  AND (workspace, observed, content) NOT IN (SELECT workspace, observed, content FROM {{scope/card_entries}} c)
ORDER BY created_at DESC, content
LIMIT :most
