-- The agents of each archive and each block. Letta's ids start with their kind, so none is both.
SELECT id, array_agg(agent_id ORDER BY agent_id COLLATE "C") AS agent_ids
FROM (SELECT archive_id AS id, agent_id FROM {{schema}}.archives_agents
      UNION
      SELECT block_id, agent_id FROM {{schema}}.blocks_agents) links
GROUP BY id
