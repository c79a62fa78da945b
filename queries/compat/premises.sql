-- The ids that observation d was deduced from. 3.2 moves them to a table in the background,
-- so the first of these four places that has any wins.
SELECT jsonb_array_elements_text(coalesce(
  -- if document_sources
  (SELECT jsonb_agg(s.source_id ORDER BY s.position) FROM {{schema}}.document_sources s
   WHERE s.derived_id = d.id
     AND {{in_tenant}} -- if document_sources.tenant_id
  ),
  -- end
  (SELECT ids FROM (VALUES (d.source_ids),
                           (d.internal_metadata -> 'source_ids'),
                           (d.internal_metadata -> 'premise_ids')) AS place(ids)
   WHERE jsonb_typeof(ids) = 'array' AND ids <> '[]' LIMIT 1)
)) AS id
