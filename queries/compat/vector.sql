-- `embedding` as bytes. pgvector's binary form is ten times cheaper than its text, which is all
-- that a loaded dump has. record_send reaches it without knowing the extension's schema.
CASE WHEN embedding IS NOT NULL THEN record_send(ROW(embedding)) END -- if pgvector
textsend(CAST(embedding AS text)) -- unless pgvector
