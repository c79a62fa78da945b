-- Whether the scope holds anything at all.
SELECT EXISTS (SELECT FROM {{scope/messages}} m) OR EXISTS (SELECT FROM {{scope/observations}} d)
