-- Live observations.
SELECT * FROM {{all_observations}} d WHERE deleted_at IS NULL
