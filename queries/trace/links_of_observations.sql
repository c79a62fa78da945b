-- The messages linked to a few observations, and whether each has the text.
-- switches :pattern
SELECT linked.id AS message, d.id AS observation, linked.link AS kind, linked.has_text
FROM {{all_observations by key}} d,
LATERAL (SELECT id, link,
                {{match/exactly}} -- if :pattern
                true -- unless :pattern
                AS has_text
         FROM {{linked_messages}} m) linked
WHERE d.id = ANY (CAST(:ids AS text[]))
