-- Where in their session the live messages from id b.first to b.last begin and end.
-- Without the OFFSET, min() may walk the session from its start.
SELECT min(seq_in_session) AS first, max(seq_in_session) AS last
FROM (SELECT seq_in_session FROM {{messages by key}} m
      WHERE workspace = b.workspace AND session = b.session AND id BETWEEN b.first AND b.last OFFSET 0) m
