-- Every index starts with the tenant. The subquery hides from the planner which one it is, since
-- statistics may know nothing of it.
tenant_id = (SELECT CAST(:tenant AS text))
