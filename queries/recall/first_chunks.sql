-- The first chunk of each of some messages, and how many it has. Honcho writes them in order.
SELECT wanted.message, chunk.*
FROM unnest(CAST(:public_ids AS text[])) AS wanted(message),
LATERAL (SELECT {{vector}} AS vector, created_at, count(*) OVER () AS chunks
         FROM {{schema}}.message_embeddings
         WHERE message_id = wanted.message
           AND {{in_tenant}} -- if message_embeddings.tenant_id
         ORDER BY id -- if message_embeddings.id
         LIMIT 1) chunk
