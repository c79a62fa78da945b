-- Most databases have no deleted workspace, peer or session, and can skip those joins.
SELECT EXISTS (SELECT FROM {{schema}}.workspaces WHERE deleted_at IS NOT NULL)
    OR EXISTS (SELECT FROM {{schema}}.peers WHERE deleted_at IS NOT NULL)
    OR EXISTS (SELECT FROM {{schema}}.sessions WHERE deleted_at IS NOT NULL)
