-- For each summarised session, the newest message that a summary of it covers.
SELECT workspace, session, max(CASE WHEN last_message BETWEEN '0' AND '9e18' THEN last_message::bigint END)
       AS last_message
FROM {{scope/summaries}} s WHERE content <> ''
GROUP BY 1, 2
