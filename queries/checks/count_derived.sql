-- How many observations in scope came from messages.
SELECT count(*) FROM {{scope/observations}} d WHERE batch -> 0 IS NOT NULL
