-- Every index starts with the tenant. The subquery hides from the planner which one it is, since
-- statistics may know nothing of it. It also keeps workers from doing more than scanning.
tenant_id = (SELECT CAST(:tenant AS text)) -- unless in_full
tenant_id = :tenant -- if in_full
