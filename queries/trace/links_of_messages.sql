-- The observations linked to a few messages. No index covers message_ids, so this goes by session.
WITH shown AS MATERIALIZED (
  SELECT id, public_id, workspace, session, peer
  FROM {{messages by key}} m WHERE id = ANY (CAST(:ids AS bigint[]))
), nearby AS MATERIALIZED (
  SELECT id, workspace, session, observed, batch
  FROM {{all_observations}} d WHERE session = ANY (ARRAY(SELECT session FROM shown))
)
SELECT DISTINCT m.id AS message, d.id AS observation, 'batch' AS kind, true AS has_text
FROM nearby d CROSS JOIN LATERAL {{batch_members}} listed JOIN shown m ON {{batch_holds}}
UNION ALL
SELECT m.id, c.observation, CASE WHEN {{cites_own}} THEN 'cited' ELSE 'context' END, true
FROM shown m, LATERAL (SELECT * FROM {{citations}} c WHERE c.message = m.public_id OFFSET 0) c
