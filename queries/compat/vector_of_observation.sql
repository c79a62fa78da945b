-- The vector of observation d. Apart from its other columns, so that only chosen rows pay for it.
-- if documents.embedding
SELECT {{vector}} FROM {{schema}}.documents stored
WHERE stored.id = d.id
  AND {{in_tenant}} -- if documents.tenant_id
LIMIT 1
-- end
SELECT NULL::bytea -- unless documents.embedding
