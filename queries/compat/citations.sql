-- From 3.5 the deriver names the messages behind an observation, by public id. They can be
-- any speaker's: see cites_own.
-- if conclusion_source_messages
SELECT conclusion_id AS observation, message_id AS message
FROM {{schema}}.conclusion_source_messages
WHERE {{in_tenant}} -- if conclusion_source_messages.tenant_id
-- end
SELECT ''::text AS observation, ''::text AS message WHERE false -- unless conclusion_source_messages
