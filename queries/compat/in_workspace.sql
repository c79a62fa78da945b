-- Whether a row is in the workspace of -w. Statistics that are older than a workspace expect one row
-- of it, and would send every lookup through the index on its name. No index serves a CASE.
true -- unless :workspace
-- if :workspace
workspace_name = :workspace -- unless by_key
CASE WHEN workspace_name = :workspace THEN true ELSE false END -- if by_key
-- end
