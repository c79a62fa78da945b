-- One row per line of a card. Cards have no session and no time, so only -p narrows them.
SELECT c.workspace, c.observer, c.observed, coalesce(entry.content, '') AS content, entry.position
FROM {{cards}} c, jsonb_array_elements_text(c.entries) WITH ORDINALITY AS entry(content, position)
WHERE :peer IN (c.observer, c.observed) -- if :peer
