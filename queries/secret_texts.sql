-- The stored texts that may hold a credential. Python decides, with the patterns that also mask.
-- `holder` is the session, or the observer of the drawer or card.
-- switches :deleted
SELECT * FROM (
  SELECT workspace, 'message' AS place, public_id AS id, session AS holder, peer AS observed,
         created_at, content
  FROM {{scope/messages}} m WHERE {{match/may_hold_secret}}
  UNION ALL
  SELECT workspace, 'observation', id, observer, observed, created_at, content
  FROM {{scope/observations}} d WHERE {{match/may_hold_secret}}
) large
UNION ALL
SELECT * FROM (
  SELECT workspace, 'card line' AS place, id, observer, observed, NULL::timestamptz, content
  FROM {{scope/card_entries}} c
  UNION ALL
  SELECT workspace, 'summary', NULL, session, NULL, NULL, content FROM {{scope/summaries}} s
  UNION ALL
  SELECT DISTINCT workspace, 'dream record', id, observer, observed, NULL::timestamptz, content
  FROM {{scope/dream_records}} r
  -- if :deleted
  UNION ALL
  SELECT workspace, 'deleted observation', id, observer, observed, created_at, content
  FROM {{all_observations}} d WHERE deleted_at IS NOT NULL
  -- end
  OFFSET 0
) small
WHERE {{match/may_hold_secret}}
