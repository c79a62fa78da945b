-- When no live observation has the text, the verdict turns on whether any message at all is
-- unmatched or pending. This finds one of each, however many messages --limit left out.
WITH hit AS MATERIALIZED (
  SELECT id, public_id, workspace, session, peer FROM {{scope/messages}} m WHERE {{match/exactly}}
), deleted AS MATERIALIZED (
  SELECT id, workspace, session, observed, batch
  FROM {{all_observations}} d WHERE deleted_at IS NOT NULL AND {{match/exactly}}
), open AS MATERIALIZED (
  SELECT m.*, item.pending
  FROM hit m
  LEFT JOIN (SELECT message_id, bool_or(NOT processed) AS pending FROM {{queue}} q
             WHERE task_type = 'representation' AND (NOT processed OR error IS NOT NULL)
             GROUP BY 1) item ON item.message_id = m.id
  WHERE NOT EXISTS (SELECT FROM deleted d WHERE {{batch_holds}})
    AND NOT EXISTS (SELECT FROM deleted d JOIN {{citations}} c ON c.observation = d.id
                    WHERE c.message = m.public_id)
)
(SELECT m.id FROM open m JOIN {{observations}} d ON {{batch_holds}}
 WHERE m.pending IS NULL LIMIT 1)
UNION ALL
(SELECT m.id FROM open m
 JOIN {{citations}} c ON c.message = m.public_id JOIN {{observations}} d ON d.id = c.observation
 WHERE m.pending IS NULL LIMIT 1)
UNION ALL
(SELECT min(id) FROM open WHERE pending HAVING count(*) > 0)
LIMIT 1
