-- Whether observation d has one of :premises among its premises, in any of their four places.
d.source_ids ?| CAST(:premises AS text[])
OR d.internal_metadata -> 'source_ids' ?| CAST(:premises AS text[])
OR d.internal_metadata -> 'premise_ids' ?| CAST(:premises AS text[])
-- if document_sources
OR d.id IN (SELECT derived_id FROM {{schema}}.document_sources
            WHERE source_id = ANY (CAST(:premises AS text[]))
              AND {{in_tenant}} -- if document_sources.tenant_id
           )
-- end
