-- Each message in scope, with how far it got. The deriver lists a message that was posted with
-- reasoning off among those of the batch around it, although it was never queued.
WITH underived AS MATERIALIZED {{state/underived}}, queued AS (
  SELECT DISTINCT message_id AS id FROM {{state/items}} q
)
SELECT m.*, queued.id IS NOT NULL AS queued,
       CASE WHEN underived.fate IS NOT NULL THEN underived.fate
            WHEN queued.id IS NOT NULL OR (m.id > (SELECT min(id) FROM queued)) IS NOT TRUE
            THEN 'derived'
            WHEN {{state/never_queued}} THEN 'not_queued'
            ELSE 'derived' END AS fate
FROM {{scope/messages}} m LEFT JOIN underived USING (id) LEFT JOIN queued USING (id)
