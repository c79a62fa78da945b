-- The live conclusions about :observed that have one of :premises, in any of their four places.
SELECT id, created_at FROM {{observations}} d
WHERE level <> 'explicit' AND observed = ANY (CAST(:observed AS text[]))
  AND session = :session -- if :session
  -- Since the move to a table, an index holds the rows that still use the other three.
  AND (source_ids IS NOT NULL OR internal_metadata ?| ARRAY['source_ids', 'premise_ids']) -- if document_sources
  AND (source_ids ?| CAST(:premises AS text[])
       OR internal_metadata -> 'source_ids' ?| CAST(:premises AS text[])
       OR internal_metadata -> 'premise_ids' ?| CAST(:premises AS text[]))
-- if document_sources
UNION
SELECT d.id, d.created_at
FROM {{premise_links}} link, LATERAL (SELECT * FROM {{observations by key}} d WHERE d.id = link.id OFFSET 0) d
WHERE link.premise = ANY (CAST(:premises AS text[]))
  AND level <> 'explicit' AND observed = ANY (CAST(:observed AS text[]))
  AND session = :session -- if :session
-- end
