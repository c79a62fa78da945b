-- Every schema with GBrain's table of pages, and whether this role sees all that is read there.
SELECT n.nspname AS schema,
       ARRAY(SELECT attname::text FROM pg_attribute WHERE attrelid = p.oid) AS columns,
       t.oid IS NOT NULL AS has_timeline,
       has_schema_privilege(n.oid, 'USAGE') AND has_table_privilege(p.oid, 'SELECT')
         AND has_table_privilege(t.oid, 'SELECT') IS NOT FALSE AS readable,
       row_security_active(p.oid) OR row_security_active(t.oid) IS TRUE AS row_security
FROM pg_class p
JOIN pg_namespace n ON n.oid = p.relnamespace
JOIN pg_attribute a ON a.attrelid = p.oid AND a.attname = 'compiled_truth'
LEFT JOIN pg_class t
  ON t.relnamespace = n.oid AND t.relname = 'timeline_entries' AND t.relkind IN ('r', 'p')
WHERE p.relname = 'pages' AND p.relkind IN ('r', 'p')
ORDER BY 1
