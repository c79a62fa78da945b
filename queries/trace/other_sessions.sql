-- How many sessions a peer belongs to, besides some.
SELECT count(*) FROM {{members}} member
WHERE peer = :observed AND active AND session <> ALL (CAST(:sessions AS text[]))
