-- With :name, the workspaces that have a row so named. Without, names to suggest instead.
-- switches :of_workspace :of_session :of_peer
SELECT DISTINCT workspace -- if :name
SELECT DISTINCT name -- unless :name
FROM (SELECT name AS workspace, name FROM {{workspaces}} w) named -- if :of_workspace
FROM {{sessions}} named -- if :of_session
FROM {{peers}} named -- if :of_peer
WHERE name = :name -- if :name
LIMIT 20000
