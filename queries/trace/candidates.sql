-- One pass for many searches: for each of :needles, up to :most rows that may have its text, and
-- whether no card, summary or dream record can have it.
WITH message AS MATERIALIZED (
  SELECT id, {{match/folded}} AS text FROM {{scope/messages}} m
  WHERE {{match/loosely}}
), observation AS MATERIALIZED (
  SELECT id, {{match/folded}} AS text FROM {{all_observations}} d WHERE {{match/loosely}}
), other AS MATERIALIZED (
  SELECT {{match/folded}} AS text
  FROM (SELECT content FROM {{scope/card_entries}} c
        UNION ALL SELECT content FROM {{summaries}} s
        UNION ALL SELECT content FROM {{dream_records}} r OFFSET 0) stored
  WHERE {{match/loosely}}
)
SELECT ARRAY(SELECT id FROM message WHERE text ~ needle LIMIT :most) AS among_messages,
       ARRAY(SELECT id FROM observation WHERE text ~ needle LIMIT :most) AS among_observations,
       NOT EXISTS (SELECT FROM other WHERE text ~ needle OFFSET 0) AS only_in_tables
FROM unnest(CAST(:needles AS text[])) WITH ORDINALITY AS wanted(needle, position)
ORDER BY position
