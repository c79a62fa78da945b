-- The rows of one drawer that were there at some time from :first to :last, with their vectors.
-- They come in no order, so that the server can send them as it reads them.
SELECT id, session, level, created_at, deleted_at, {{vector_of_observation}} AS vector
FROM {{all_observations}} d
WHERE observer = :observer AND observed = :observed AND level = ANY (CAST(:levels AS text[]))
  AND created_at < :last AND (deleted_at IS NULL OR deleted_at > :first)
