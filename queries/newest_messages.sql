-- How many messages are in scope, and the newest of them.
SELECT (SELECT count(*) FROM {{scope/messages}} m) AS total,
       ARRAY(SELECT id FROM {{scope/messages}} m ORDER BY created_at DESC, id DESC LIMIT :limit) AS found
