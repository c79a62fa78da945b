-- The drawers that hold each of some observations, or its text about the same peer.
WITH wanted AS MATERIALIZED (
  SELECT id, workspace, observed, content FROM {{observations by key}} d
  WHERE id = ANY (CAST(:ids AS text[]))
)
SELECT DISTINCT wanted.id, d.workspace, d.observer, d.observed
FROM (SELECT * FROM {{observations}} d WHERE content = ANY (ARRAY(SELECT content FROM wanted))) d
JOIN wanted USING (workspace, observed, content)
ORDER BY 1, 3
