-- Memberships of live peers, past ones included.
SELECT sp.workspace_name AS workspace, sp.session_name AS session, sp.peer_name AS peer,
       sp.configuration AS session_configuration, p.configuration AS peer_configuration,
       sp.left_at IS NULL AS active, sp.joined_at, p.is_scope
FROM {{schema}}.session_peers sp
JOIN {{peers}} p ON p.workspace = sp.workspace_name AND p.name = sp.peer_name
WHERE sp.tenant_id = :tenant -- if session_peers.tenant_id
