-- By day, the batches that the deriver wrote observations from, and the tokens of their messages.
SELECT d.derived_at::date AS day, count(*) AS batches, sum(said.tokens)::bigint AS tokens
FROM {{batches}} d,
LATERAL (
  SELECT sum(m.token_count) AS tokens
  FROM {{batch_spans}} span,
  LATERAL (SELECT * FROM {{scope/messages by key}} m WHERE id BETWEEN span.first AND span.last OFFSET 0) m
  WHERE m.peer = d.observed AND m.session = coalesce(d.session, m.session)
) said
WHERE said.tokens IS NOT NULL
GROUP BY 1
ORDER BY 1
