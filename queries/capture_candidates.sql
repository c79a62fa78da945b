-- Messages that open like one of the turns, white space aside. A client splits long text, so
-- the chunks that follow are joined on.
SELECT m.id, m.public_id, m.workspace, m.session, m.peer, m.created_at,
       coalesce(m.metadata ->> 'instance_id', m.metadata ->> 'sessionId') AS conversation,
       (m.metadata ->> 'type' IN ('assistant_prose', 'assistant_brief')) IS TRUE AS resent,
       m.content,
       CASE WHEN length(m.content) > 200 OR m.content ~ '^\[[Pp]art 1/' THEN ARRAY(
         SELECT CASE WHEN n.content ~ '^\[([Pp]art (?!1/)\d+/\d+|continued)\] ' THEN n.content END
         FROM {{messages by key}} n
         WHERE (n.workspace, n.session, n.peer) = (m.workspace, m.session, m.peer)
           AND n.seq_in_session > m.seq_in_session
         ORDER BY seq_in_session LIMIT 30)
       END AS following
FROM (
  SELECT * FROM {{messages}} m
  WHERE left(translate(CASE WHEN content ^@ ANY (ARRAY['[Part 1/', '[part 1/'])
                            THEN substr(content, strpos(content, '] ') + 2, 200)
                            ELSE left(content, 200) END, E' \n\r\t', ''), :opening)
        IN (SELECT unnest(CAST(:openings AS text[])))
    AND session = :session -- if :session
  OFFSET 0
) m
