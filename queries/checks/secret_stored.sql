-- Rows that may hold a credential. Python decides, with the patterns that also mask.
SELECT * FROM (
  SELECT workspace, 'message' AS place, public_id AS id, content FROM {{scope/messages}} m
  WHERE {{match/hinted}}
  UNION ALL
  SELECT workspace, 'observation', id, content FROM {{scope/observations}} d WHERE {{match/hinted}}
) large
UNION ALL
SELECT * FROM (
  SELECT workspace, 'card line', 'card of ' || observer, content FROM {{scope/card_entries}} c
  UNION ALL
  SELECT workspace, 'summary', 'summary of ' || session, content FROM {{scope/summaries}} s
  -- if dream_run_changes
  UNION ALL
  SELECT workspace_name, 'dream record', 'dream change ' || id, content
  FROM {{schema}}.dream_run_changes
  WHERE true
    AND tenant_id = :tenant -- if dream_run_changes.tenant_id
    AND {{in_workspace}}
  -- end
) small
WHERE {{match/hinted}}
