-- Two peers who talk to each other in several direct chats of one bot and platform. A bot with a
-- peer per person has no such pair. With :peers, only the pairs that have one of them.
WITH seat AS MATERIALIZED (
  SELECT workspace, session, peer, session_configuration
  FROM {{members}} m
  WHERE starts_with(session, 'agent-') AND NOT is_scope
    AND (strpos(session, '-dm-') > 0 OR strpos(session, '-direct-') > 0)
), room AS (
  SELECT workspace, session, array_agg(peer ORDER BY peer COLLATE "C") AS peers,
         jsonb_object_agg(peer, session_configuration) AS settings
  FROM seat
  GROUP BY 1, 2
  HAVING bool_or(peer = ANY (CAST(:peers AS text[]))) -- if :peers
), pair AS (
  SELECT workspace, session, one, other, settings, count(*) OVER (PARTITION BY workspace, one, other) AS shared
  FROM room, unnest(peers) one, unnest(peers) other
  WHERE one < other COLLATE "C"
), spoken AS MATERIALIZED (
  SELECT pair.*, channel, regexp_replace(rest, :after_chat, '\1') AS chat,
         -- WhatsApp and Signal have two kinds of id for one account.
         rest ~ '^\d+-lid(-|$)' OR (channel ~ '-signal$' AND rest !~ '^\d{9,}') AS other_kind,
         -- Imported files come before the first turn.
         (SELECT id FROM {{messages by key}} m
          WHERE m.workspace = pair.workspace AND m.session = pair.session AND m.peer = one
            AND NOT starts_with(content, '<prior_') ORDER BY seq_in_session LIMIT 1) AS one_from,
         (SELECT id FROM {{messages by key}} m
          WHERE m.workspace = pair.workspace AND m.session = pair.session AND m.peer = other
            AND NOT starts_with(content, '<prior_') ORDER BY seq_in_session LIMIT 1) AS other_from,
         EXISTS (SELECT FROM {{scope/messages by key}} m
                 WHERE m.workspace = pair.workspace AND m.session = pair.session OFFSET 0) AS in_scope
  FROM pair, substring(session COLLATE "C" FROM :channel) channel,
       regexp_replace(substr(session COLLATE "C", length(channel) + 1), :before_chat, '') rest
  WHERE shared > 1 AND channel !~ :without_accounts
), chat AS (
  SELECT workspace, channel, other_kind, one, other, min(session COLLATE "C") AS session,
         (array_agg(settings ORDER BY session COLLATE "C"))[1] AS settings,
         min(one_from) < min(other_from) AS one_opens, bool_or(in_scope) AS in_scope
  FROM spoken
  WHERE one_from IS NOT NULL AND other_from IS NOT NULL
  GROUP BY 1, 2, 3, 4, 5, chat
)
SELECT workspace, count(*) AS chats, (array_agg(session ORDER BY session))[1:5] AS sessions,
       (array_agg(settings ORDER BY session))[1] AS settings,
       CASE WHEN 2 * count(*) FILTER (WHERE one_opens) >= count(*) THEN ARRAY[one, other]
            ELSE ARRAY[other, one] END AS opener_first
FROM chat
GROUP BY workspace, channel, other_kind, one, other
HAVING count(*) > 1 AND bool_or(in_scope)
ORDER BY workspace COLLATE "C", min(session), one COLLATE "C", other COLLATE "C"
