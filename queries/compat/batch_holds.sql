-- Whether message m is in the batch of observation d, by id or inside a 2.4 range.
d.workspace = m.workspace AND d.session = m.session AND d.observed = m.peer
AND CASE WHEN jsonb_typeof(d.batch -> 0) = 'array'
         THEN EXISTS (SELECT FROM {{batch_spans}} span WHERE m.id BETWEEN span.first AND span.last)
         ELSE d.batch @> to_jsonb(m.id) END
