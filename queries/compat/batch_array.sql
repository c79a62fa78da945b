-- The ids in d.batch as an array, or NULL for an odd one. A lone 2.4 range gives only its first id.
CASE WHEN d.batch -> 1 IS NULL THEN ARRAY[{{batch_start}}]
     WHEN d.batch::text COLLATE "C" ~ '^[[][0-9]{1,12}(, [0-9]{1,12})*]$'
     THEN translate(d.batch::text, '[]', '{}')::bigint[] END
