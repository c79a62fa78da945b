-- The messages that Honcho's ingest API stored and has not queued, each with the fate that this gives.
-- if ingest
SELECT message_public_id AS public_id,
       min(CASE WHEN reasoning_disabled THEN 'reasoning_off' ELSE derivation END) AS imported,
       min(created_at) AS imported_at
FROM {{schema}}.ingest_records
WHERE (reasoning_disabled OR derivation IN ('deferred', 'pending'))
  AND {{in_workspace}}
  AND {{in_tenant}} -- if ingest_records.tenant_id
GROUP BY 1
-- end
-- unless ingest
SELECT ''::text AS public_id, ''::text AS imported, now() AS imported_at WHERE false
-- end
