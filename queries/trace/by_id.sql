-- The message in scope with this public or integer id, or the observation with it and its copies.
SELECT (SELECT min(id) FROM {{scope/messages}} m WHERE public_id = :row_id OR id = :number) AS message,
       ARRAY(SELECT copy.id
             FROM (SELECT * FROM {{all_observations}} d WHERE {{scope/holds_observation}}) d,
             LATERAL (SELECT * FROM {{all_observations}} copy
                      WHERE (workspace, observed, content) = (d.workspace, d.observed, d.content)
                        AND {{scope/holds_observation}}
                      OFFSET 0) copy
             WHERE d.id = :row_id AND (copy.id = d.id OR copy.deleted_at IS NULL)) AS observations
