-- The size of every peer card.
SELECT workspace, observer, observed, jsonb_array_length(entries) AS entries
FROM {{cards}} c
WHERE {{scope/holds_card}}
ORDER BY workspace COLLATE "C", observer COLLATE "C", observed COLLATE "C"
