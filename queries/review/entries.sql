-- The observations in scope with their copies, the newest talk first and each batch together.
-- One without a batch stands after the talk that had been derived when it was written.
SELECT id, ids, workspace, observed, session, level, first_message, last_message, created_at,
       characters, times_derived
FROM {{review/folded}} d
WHERE in_scope
ORDER BY coalesce(last_message, max(last_message) OVER (ORDER BY created_at), 0) DESC,
         first_message DESC NULLS FIRST, workspace COLLATE "C", observed COLLATE "C",
         created_at DESC, id COLLATE "C"
