-- Every schema with GBrain's table of pages, and whether this role sees all that is read there.
SELECT n.nspname AS schema,
       ARRAY(SELECT attname::text FROM pg_attribute WHERE attrelid = p.oid) AS columns,
       array_agg(t.relname::text) AS tables,
       has_schema_privilege(n.oid, 'USAGE') AND bool_and(has_table_privilege(t.oid, 'SELECT')) AS readable,
       bool_or(row_security_active(t.oid)) AS row_security
FROM pg_class p
JOIN pg_namespace n ON n.oid = p.relnamespace
JOIN pg_attribute a ON a.attrelid = p.oid AND a.attname = 'compiled_truth'
JOIN pg_class t ON t.relnamespace = n.oid AND t.relkind IN ('r', 'p')
               AND t.relname IN ('pages', 'timeline_entries', 'facts')
WHERE p.relname = 'pages' AND p.relkind IN ('r', 'p')
GROUP BY n.oid, n.nspname, p.oid
ORDER BY 1
