-- The card line with this id.
SELECT id, workspace, observer, observed, content, true AS whole
FROM {{scope/card_entries}} c WHERE id = :row_id
