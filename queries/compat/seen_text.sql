-- What the deriver was shown when it wrote observation d: the message before the batch, then
-- every speaker's messages that had arrived, to the batch's end or its token limit.
-- NULL if one of them is gone, since that one may have said it.
WITH turn AS (
  SELECT * FROM (
    SELECT turn.*, sum(token_count) OVER (ORDER BY id) - token_count AS tokens_before
    FROM (SELECT d.workspace, d.session, {{batch_start}} AS first, {{batch_end}} AS last) b,
    LATERAL {{batch_places}} places,
    LATERAL ((SELECT id, seq_in_session, content, created_at, 0 AS token_count FROM {{messages by key}} m
              WHERE workspace = d.workspace AND session = d.session AND seq_in_session < places.first
              ORDER BY seq_in_session DESC LIMIT 1)
             UNION ALL
             (SELECT id, seq_in_session, content, created_at, token_count FROM {{messages by key}} m
              WHERE workspace = d.workspace AND session = d.session AND seq_in_session >= places.first
              ORDER BY seq_in_session LIMIT coalesce(places.last - places.first + 21, 0))) turn
  ) turn
  WHERE id <= {{batch_end}} OR (tokens_before < :input_tokens AND created_at <= d.created_at)
)
SELECT string_agg(content, E'\n')
FROM (SELECT id, content FROM turn UNION SELECT id, content FROM {{linked_messages}} linked) seen
WHERE (SELECT bool_or(id = {{batch_start}}) AND bool_or(id = {{batch_end}})
              AND (min(id) < {{batch_start}} OR min(seq_in_session) <= 1)
              AND count(*) = max(seq_in_session) - min(seq_in_session) + 1
       FROM turn)
