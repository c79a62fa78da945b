-- The short and the long summary of each session.
SELECT s.workspace, s.name AS session, replace(slot.key, 'honcho_chat_summary_', '') AS kind,
       coalesce(slot.value ->> 'content', slot.value #>> '{}', '') AS content,
       slot.value ->> 'created_at' AS written_at, slot.value -> 'message_id' AS last_message
FROM {{sessions}} s,
     jsonb_each(CASE jsonb_typeof(s.internal_metadata -> 'summaries')
                WHEN 'object' THEN s.internal_metadata -> 'summaries' END) slot
