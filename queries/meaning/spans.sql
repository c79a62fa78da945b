-- The messages around the batch of each of some observations, by id: the speaker's own, all that
-- the deriver probably saw, and for a short batch a few from before that. `has_gaps` is true
-- when a message of the batch has been deleted.
WITH own AS MATERIALIZED (
  SELECT d.id, d.workspace, d.created_at, spoken.*,
         (SELECT count(DISTINCT id) FROM {{batch_ids}} named) AS named
  FROM {{all_observations by key}} d,
  LATERAL (SELECT min(m.session) AS session, min(m.id) AS first, max(m.id) AS last,
                  coalesce(array_agg(DISTINCT m.id ORDER BY m.id), '{}') AS ids
           FROM {{linked_messages}} m WHERE link = 'batch') spoken
  WHERE d.id = ANY (CAST(:ids AS text[]))
)
SELECT own.id AS observation, own.ids AS spoken, before.ids[2:] AS earlier,
       own.named > cardinality(own.ids) AS has_gaps,
       before.ids[1:1]
       || ARRAY(SELECT id FROM {{messages by key}} m
                WHERE workspace = own.workspace AND session = own.session
                  AND id BETWEEN own.first AND own.last
                ORDER BY id LIMIT 200)
       || ARRAY(SELECT id FROM (SELECT id, created_at FROM {{messages by key}} m
                                WHERE workspace = own.workspace
                                  AND session BETWEEN own.session AND own.session
                                  AND id > own.last
                                ORDER BY session, id LIMIT 2) m
                WHERE created_at <= own.created_at) AS seen
FROM own,
LATERAL (SELECT ARRAY(SELECT id FROM {{messages by key}} m
                      WHERE workspace = own.workspace
                        AND session BETWEEN own.session AND own.session AND id < own.first
                      ORDER BY session DESC, id DESC LIMIT greatest(1, 8 - 2 * cardinality(own.ids))) AS ids
         OFFSET 0) before
