-- Card lines in scope. `line_id` goes by a line's place, so a verdict has an id that goes by its
-- text. That holds only 8 bits of its digits, which is too little to give a code away.
SELECT 'card-' || left(encode(sha256(textsend(concat_ws(
         ' ', workspace, observer, observed, translate(content, '0123456789', '0000000000')))), 'hex'), 16)
       || '-' || left(encode(sha256(textsend(content)), 'hex'), 2) AS id,
       id AS line_id, workspace, observer, observed, content
FROM {{scope/card_entries}} c
WHERE observed = ANY (CAST(:about AS text[])) -- if :about
ORDER BY workspace COLLATE "C", observed COLLATE "C", observer <> observed, observer COLLATE "C",
         position
