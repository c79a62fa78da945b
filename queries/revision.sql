-- The last migration that Honcho ran.
SELECT version_num FROM {{schema}}.alembic_version ORDER BY 1
