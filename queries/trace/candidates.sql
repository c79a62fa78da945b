-- One pass for many searches: the rows that have any of their texts, up to :most of each.
WITH message AS MATERIALIZED (SELECT id FROM {{scope/messages}} m WHERE {{match/loosely}}),
     observation AS MATERIALIZED (SELECT id FROM {{all_observations}} d WHERE {{match/loosely}})
SELECT ARRAY(SELECT id FROM message LIMIT :most) AS among_messages,
       ARRAY(SELECT id FROM observation LIMIT :most) AS among_observations
