-- The live agents. Those of the :types, or with the :tag, are prompted by other agents.
SELECT id, name,
       coalesce(agent_type::text, '') <> ALL(:types)
         AND id NOT IN (SELECT agent_id FROM {{schema}}.agents_tags WHERE tag = :tag) AS talks_to_people
FROM {{schema}}.agents
WHERE is_deleted IS NOT TRUE
