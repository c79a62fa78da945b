-- Each message in scope, with how far it got. The deriver lists a message that was posted with
-- reasoning off among those of the batch around it, although it was never queued.
WITH underived AS MATERIALIZED {{state/underived}}, around AS MATERIALIZED (
  SELECT workspace, payload ->> 'session_name' AS session, payload ->> 'observed' AS peer,
         min(message_id) AS first, max(message_id) AS last
  FROM {{state/items}} q WHERE NOT failed
  GROUP BY 1, 2, 3
), queued AS (
  SELECT DISTINCT message_id AS id FROM {{state/items}} q
)
SELECT m.*, queued.id IS NOT NULL AS queued,
       CASE WHEN underived.fate IS NOT NULL THEN underived.fate
            WHEN queued.id IS NULL AND m.id > around.first AND around.first < around.last
                 AND {{state/never_queued}} THEN 'not_queued'
            ELSE 'derived' END AS fate
FROM {{scope/messages}} m
LEFT JOIN around USING (workspace, session, peer)
LEFT JOIN underived USING (id) LEFT JOIN queued USING (id)
