-- Session summaries that have the text.
SELECT *, count(*) FILTER (WHERE whole) OVER () AS total,
       count(*) FILTER (WHERE NOT whole) OVER () AS set_aside
FROM (SELECT s.*, {{match/whole}} AS whole, {{match/regex_hit}} AS regex_hit
      FROM (SELECT workspace, session, kind, content, written_at FROM {{scope/summaries}} s OFFSET 0) s
      WHERE {{match/loosely}}) hit
ORDER BY NOT whole, workspace COLLATE "C", session COLLATE "C", kind
LIMIT :limit
