-- Whether a card or a whole drawer lies within -p, and is about a member of the session in -s.
true
AND :peer IN (observer, observed) -- if :peer
-- if :session
AND (workspace, observed) IN (SELECT m.workspace, m.peer FROM {{members}} m WHERE m.session = :session)
-- end
