-- The premises that 3.2 has moved to their own table, for reading them all at once.
-- if document_sources
SELECT derived_id AS id, source_id AS premise
FROM {{schema}}.document_sources
WHERE {{in_tenant}} -- if document_sources.tenant_id
-- end
SELECT ''::text AS id, ''::text AS premise WHERE false -- unless document_sources
