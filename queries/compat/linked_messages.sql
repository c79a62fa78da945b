-- The messages that observation d is linked to. One that is cited and in the batch comes twice.
-- Another speaker's cited message is `context`.
SELECT m.*, 'batch' AS link
FROM {{batch_spans}} span,
LATERAL (SELECT * FROM {{messages by key}} m WHERE m.id BETWEEN span.first AND span.last OFFSET 0) m
WHERE m.workspace = d.workspace AND m.peer = d.observed
  AND (span.first = span.last OR m.session = coalesce(d.session, m.session))
UNION ALL
SELECT m.*, CASE WHEN m.peer = d.observed THEN 'cited' ELSE 'context' END
FROM {{citations}} c,
LATERAL (SELECT * FROM {{messages by key}} m WHERE m.public_id = c.message OFFSET 0) m
WHERE c.observation = d.id
