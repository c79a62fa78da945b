-- One row per line of a card in scope. Its id is ours, and holds too little of it to guess the rest.
SELECT c.workspace, c.observer, c.observed, coalesce(entry.content, '') AS content, entry.position,
       'card-' || left(encode(sha256(textsend(concat_ws(
         ' ', c.workspace, c.observer, c.observed, entry.position, length(entry.content),
         left(entry.content, 4), jsonb_array_length(c.entries)))), 'hex'), 16) AS id
FROM {{cards}} c, jsonb_array_elements_text(c.entries) WITH ORDINALITY AS entry(content, position)
WHERE {{scope/holds_card}}
