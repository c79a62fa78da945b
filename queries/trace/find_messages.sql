-- One pass over the messages: how many have the text, which to show, and who else was there.
-- switches :newest
WITH hit AS MATERIALIZED (
  SELECT id, workspace, session, peer, created_at, {{match/whole}} AS whole
  FROM {{scope/messages}} m
  WHERE {{match/loosely}}
    AND id = ANY (CAST(:among_messages AS bigint[])) -- if :among_messages
)
SELECT count(*) FILTER (WHERE whole) AS total,
       count(*) FILTER (WHERE NOT whole) AS set_aside,
       ARRAY(SELECT id FROM hit WHERE whole
             ORDER BY created_at DESC, id DESC -- if :newest
             ORDER BY created_at, id -- unless :newest
             LIMIT :limit) AS found,
       ARRAY(SELECT DISTINCT ARRAY[member.workspace, member.peer]
             FROM (SELECT workspace, session, ARRAY[min(peer COLLATE "C"), max(peer COLLATE "C")] AS speakers
                   FROM hit WHERE whole GROUP BY 1, 2) said
             JOIN {{members}} member USING (workspace, session)
             WHERE member.peer <> ANY (speakers) AND member.active AND NOT member.is_scope
       ) AS fellows
FROM hit
