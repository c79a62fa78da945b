-- When a dream last removed a derived observation with the text, per session and speaker. The
-- history keeps no message ids, so this is all that ties it to a message.
SELECT workspace, session, observed AS peer, max(created_at) AS removed_at
FROM {{removals}} r
WHERE level = 'explicit' AND {{match/exactly}}
GROUP BY 1, 2, 3
