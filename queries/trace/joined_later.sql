-- The members of a session whose joined_at lies after a message.
SELECT peer FROM {{members}} member
WHERE session = :in_session AND active AND NOT is_scope AND joined_at > :said_at
ORDER BY peer COLLATE "C"
