-- The vectors of some messages. A long message has one for each chunk.
SELECT wanted.message, chunk.vector
FROM unnest(CAST(:public_ids AS text[])) AS wanted(message),
LATERAL (SELECT {{vector}} AS vector FROM {{schema}}.message_embeddings
         WHERE message_id = wanted.message AND embedding IS NOT NULL
           AND {{in_tenant}} -- if message_embeddings.tenant_id
         LIMIT :most) chunk
