-- The observations that have one of these ids or labels, and when the newest of all was written.
SELECT coalesce(array_agg(id ORDER BY id COLLATE "C") FILTER (
         WHERE id = ANY (CAST(:names AS text[]))
            OR 'o' || {{review/label}} = ANY (CAST(:names AS text[]))), '{}') AS ids,
       max(created_at) AS newest
FROM {{observations}} d
