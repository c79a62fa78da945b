-- GBrain's pages, less the deleted.
-- switches :soft_deletes
SELECT * FROM {{schema}}.pages
WHERE deleted_at IS NULL -- if :soft_deletes
