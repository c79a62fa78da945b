-- Lines of peer cards that have the text.
SELECT id, workspace, observer, observed, content, {{match/whole}} AS whole,
       {{match/regex_hit}} AS regex_hit
FROM {{scope/card_entries}} c
WHERE {{match/loosely}}
ORDER BY workspace COLLATE "C", observer COLLATE "C", observed COLLATE "C", position
