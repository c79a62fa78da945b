-- Every schema with Letta's blocks, the columns of its :tables, and whether this role sees all their rows.
SELECT n.nspname AS schema,
       array_agg(t.relname || '.' || a.attname) AS columns,
       has_schema_privilege(n.oid, 'USAGE')
         AND bool_and(has_table_privilege(t.oid, 'SELECT') AND NOT row_security_active(t.oid)) AS sees_every_row
FROM pg_class t
JOIN pg_namespace n ON n.oid = t.relnamespace
JOIN pg_attribute a ON a.attrelid = t.oid AND a.attnum > 0
WHERE t.relkind IN ('r', 'p') AND t.relname = ANY(:tables)
GROUP BY n.oid, n.nspname
HAVING bool_or(t.relname = 'block') AND bool_or(t.relname = 'blocks_agents')
ORDER BY 1
