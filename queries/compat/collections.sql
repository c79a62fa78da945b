-- One row per drawer that was ever written to.
SELECT workspace_name AS workspace, observer, observed, internal_metadata -> 'dream' AS dream,
       internal_metadata -> 'dream_notes' AS dream_notes, created_at
FROM {{schema}}.collections
WHERE {{in_workspace}}
  AND {{in_tenant}} -- if collections.tenant_id
