-- One pass for many searches: for each of :needles, up to :most rows that may have its text.
WITH message AS MATERIALIZED (
  SELECT id, {{match/nfc}} COLLATE "C" AS text FROM {{scope/messages}} m WHERE {{match/loosely}}
), observation AS MATERIALIZED (
  SELECT id, {{match/nfc}} COLLATE "C" AS text FROM {{all_observations}} d WHERE {{match/loosely}}
)
SELECT ARRAY(SELECT id FROM message WHERE text ~ needle LIMIT :most) AS among_messages,
       ARRAY(SELECT id FROM observation WHERE text ~ needle LIMIT :most) AS among_observations
FROM unnest(CAST(:needles AS text[])) WITH ORDINALITY AS wanted(needle, position)
ORDER BY position
