-- The messages around the batch of each of some observations, by id: the speaker's own, all that
-- the deriver probably saw, and for a short batch a few from before that. `has_gaps` is true
-- when a message of the batch has been deleted.
WITH own AS MATERIALIZED (
  SELECT d.id, d.workspace, d.created_at, spoken.*,
         (SELECT count(DISTINCT id) FROM {{batch_ids}} named) AS named
  FROM {{all_observations by key}} d,
  LATERAL (SELECT min(m.session) AS session, min(seq_in_session) AS first, max(seq_in_session) AS last,
                  coalesce(array_agg(DISTINCT m.id ORDER BY m.id), '{}') AS ids
           FROM {{linked_messages}} m WHERE link = 'batch') spoken
  WHERE d.id = ANY (CAST(:ids AS text[]))
)
SELECT own.id AS observation, own.ids AS spoken, before.ids[2:] AS earlier,
       own.named > cardinality(own.ids) AS has_gaps,
       before.ids[1:1]
       || ARRAY(SELECT id FROM {{messages by key}} m
                WHERE workspace = own.workspace AND session = own.session
                  AND seq_in_session BETWEEN own.first AND own.last
                ORDER BY seq_in_session LIMIT 200)
       || ARRAY(SELECT id FROM (SELECT id, created_at FROM {{messages by key}} m
                                WHERE workspace = own.workspace AND session = own.session
                                  AND seq_in_session > own.last
                                ORDER BY seq_in_session LIMIT 2) m
                WHERE created_at <= own.created_at) AS seen
FROM own,
LATERAL (SELECT ARRAY(SELECT id FROM {{messages by key}} m
                      WHERE workspace = own.workspace AND session = own.session AND seq_in_session < own.first
                      ORDER BY seq_in_session DESC LIMIT greatest(1, 8 - 2 * cardinality(own.ids))) AS ids
         OFFSET 0) before
