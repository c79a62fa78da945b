-- The ids that observation d was deduced from. 3.2 moves them to a table in the background,
-- so the first of these four places that has any wins.
SELECT jsonb_array_elements_text(coalesce(
  -- if document_sources
  (SELECT jsonb_agg(s.source_id ORDER BY s.position) FROM {{schema}}.document_sources s
   WHERE s.derived_id = d.id
     AND {{in_tenant}} -- if document_sources.tenant_id
  ),
  -- end
  CASE WHEN jsonb_typeof(d.source_ids) = 'array' THEN nullif(d.source_ids, '[]') END,
  CASE WHEN jsonb_typeof(d.internal_metadata -> 'source_ids') = 'array'
       THEN nullif(d.internal_metadata -> 'source_ids', '[]') END,
  CASE WHEN jsonb_typeof(d.internal_metadata -> 'premise_ids') = 'array'
       THEN d.internal_metadata -> 'premise_ids' END
)) AS id
