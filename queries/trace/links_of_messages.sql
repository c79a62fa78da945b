-- The observations linked to a few messages. No index covers message_ids, so this goes by session.
WITH shown AS MATERIALIZED (
  SELECT id, public_id, workspace, session, peer
  FROM {{messages}} m WHERE id = ANY (CAST(:ids AS bigint[]))
), nearby AS MATERIALIZED (
  SELECT id, workspace, session, observed, batch
  FROM {{all_observations}} d WHERE session = ANY (ARRAY(SELECT session FROM shown))
)
SELECT m.id AS message, d.id AS observation, 'batch' AS kind, true AS has_text
FROM shown m JOIN nearby d ON {{batch_holds}}
UNION ALL
SELECT m.id, c.observation, 'cited', true
FROM shown m JOIN {{citations}} c ON c.message = m.public_id
