-- What the deriver was shown when it wrote observation d: the message before the batch, then
-- every speaker's messages that had arrived, to the batch's end or its token limit.
SELECT id, content FROM (
  SELECT id, content, created_at, sum(token_count) OVER (ORDER BY id) - token_count AS tokens_before
  FROM ((SELECT id, content, created_at, 0 AS token_count FROM {{messages by key}} m
         WHERE workspace = d.workspace
           AND session BETWEEN d.session AND d.session AND id < {{batch_start}}
         ORDER BY session DESC, id DESC LIMIT 1)
        UNION ALL
        (SELECT id, content, created_at, token_count FROM {{messages by key}} m
         WHERE workspace = d.workspace AND session = d.session
           AND id BETWEEN {{batch_start}} AND {{batch_end}})
        UNION ALL
        (SELECT id, content, created_at, token_count FROM {{messages by key}} m
         WHERE workspace = d.workspace
           AND session BETWEEN d.session AND d.session AND id > {{batch_end}}
         ORDER BY session, id LIMIT 20)) turn
) turn
WHERE id <= {{batch_end}} OR (tokens_before < :input_tokens AND created_at <= d.created_at)
UNION
SELECT id, content FROM {{linked_messages}} linked
