-- Memberships of live peers, past ones included.
SELECT sp.workspace_name AS workspace, sp.session_name AS session, sp.peer_name AS peer,
       sp.configuration AS session_configuration, p.configuration AS peer_configuration,
       sp.left_at IS NULL AS active, sp.joined_at, p.is_scope
FROM {{schema}}.session_peers sp
-- unless by_key
JOIN {{peers}} p ON p.workspace = sp.workspace_name AND p.name = sp.peer_name
-- end
-- if by_key
CROSS JOIN LATERAL (SELECT * FROM {{peers}} p
                    WHERE p.workspace = sp.workspace_name AND p.name = sp.peer_name OFFSET 0) p
-- end
WHERE {{in_workspace}}
  AND {{in_tenant}} -- if session_peers.tenant_id
-- Joined before the caller's conditions: a given workspace and peer would leave nothing to hash on.
OFFSET 0 -- unless by_key
