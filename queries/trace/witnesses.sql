-- When no live observation has the text, the verdict turns on whether any message at all is
-- unmatched or pending. This finds one of each, however many messages --limit left out.
WITH hit AS MATERIALIZED (
  SELECT id, public_id, workspace, session, peer, created_at
  FROM {{scope/messages}} m WHERE {{match/exactly}}
), deleted AS MATERIALIZED (
  SELECT id, workspace, session, observed, batch
  FROM {{all_observations}} d WHERE deleted_at IS NOT NULL AND {{match/exactly}}
), dreamt AS MATERIALIZED {{trace/dreamt_away}}, removal AS (
  SELECT m.id FROM deleted d CROSS JOIN LATERAL {{batch_members}} listed JOIN hit m ON {{batch_holds}}
  UNION
  SELECT m.id FROM deleted d
  JOIN {{citations}} c ON c.observation = d.id JOIN hit m ON m.public_id = c.message
  WHERE {{cites_own}}
), open AS MATERIALIZED (
  -- Each one's fate if it has live observations. The joins below stop at the first that has.
  SELECT m.*, imported, {{state/fate}} AS fate
  FROM hit m
  LEFT JOIN removal USING (id)
  LEFT JOIN {{unqueued_imports}} held USING (public_id)
  LEFT JOIN dreamt USING (workspace, session, peer)
  LEFT JOIN (SELECT message_id AS id, bool_or(pending) AS pending, bool_or(failed) AS failed
             FROM {{state/items}} q WHERE pending OR failed GROUP BY 1) item USING (id),
  LATERAL (SELECT false AS kept, false AS repeated,
                  removal.id IS NOT NULL OR item.id IS NULL AND removed_at >= m.created_at AS removed,
                  true AS linked, true AS routed, true AS reasoning, false AS unqueued) evidence
)
(SELECT m.id
 FROM {{observations}} d CROSS JOIN LATERAL {{batch_members}} listed JOIN open m ON {{batch_holds}}
 WHERE fate = 'unmatched' AND d.session IN (SELECT session FROM open) LIMIT 1)
UNION ALL
(SELECT m.id FROM open m
 JOIN {{citations}} c ON c.message = m.public_id JOIN {{observations}} d ON d.id = c.observation
 WHERE fate = 'unmatched' AND {{cites_own}} LIMIT 1)
UNION ALL
(SELECT min(id) FROM open WHERE fate = 'pending' OR imported = 'pending' HAVING count(*) > 0)
LIMIT 1
