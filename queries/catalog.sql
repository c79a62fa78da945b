-- Tables with Honcho's names, in every schema. pg_catalog lists them even without a grant.
SELECT n.nspname AS schema,
       c.relname AS name,
       ARRAY(SELECT a.attname::text FROM pg_attribute a
             WHERE a.attrelid = c.oid AND a.attnum > 0 AND NOT a.attisdropped) AS columns,
       EXISTS (SELECT FROM pg_attribute a JOIN pg_type t ON t.oid = a.atttypid
               WHERE a.attrelid = c.oid AND a.attname = 'embedding' AND t.typname <> 'vector'
       ) AS has_other_vectors,
       has_table_privilege(c.oid, 'SELECT') AND has_schema_privilege(n.oid, 'USAGE') AS readable,
       row_security_active(c.oid) AS row_security,
       CASE WHEN c.relrowsecurity THEN
         (SELECT coalesce(bool_and(strpos(pg_get_expr(p.polqual, c.oid), 'app.tenant') > 0), false)
          FROM pg_policy p WHERE p.polrelid = c.oid AND p.polcmd IN ('r', '*'))
       ELSE false END AS tenant_policy
FROM pg_class c
JOIN pg_namespace n ON n.oid = c.relnamespace
WHERE c.relkind IN ('r', 'p') AND c.relname = ANY (CAST(:tables AS name[]))
ORDER BY 1, 2
