-- Every live observation with its sources, drawer by drawer, in an order that never varies.
SELECT d.id, d.workspace, d.observer, d.observed, d.session, d.level, d.content, d.created_at,
       c.created_at AS drawer_created_at,
       ARRAY(SELECT public_id FROM {{linked_messages}} m GROUP BY id, public_id ORDER BY id) AS messages,
       CASE WHEN d.level <> 'explicit' THEN ARRAY(SELECT id FROM {{premises}} p WHERE id IS NOT NULL)
            ELSE '{}' END AS premises
FROM {{scope/observations}} d
LEFT JOIN {{collections}} c USING (workspace, observer, observed)
ORDER BY d.workspace COLLATE "C", d.observer COLLATE "C", d.observed COLLATE "C", d.created_at,
         d.id COLLATE "C"
