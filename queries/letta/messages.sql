-- Live prompts and replies. A reply that asks leave to use a tool has the role "approval".
SELECT id, agent_id, name, text, content, tool_calls, created_at,
       CASE WHEN role = 'user' THEN 'user' ELSE 'assistant' END AS role
FROM {{schema}}.messages
WHERE role IN ('user', 'assistant', 'approval') AND is_deleted IS NOT TRUE
ORDER BY sequence_id
