-- The fate of each message, from a JSON list of the evidence about it.
SELECT {{state/fate}}
FROM ROWS FROM (jsonb_to_recordset(CAST(:evidence AS jsonb)) AS (
  kept bool, removed bool, pending bool, failed bool, repeated bool, linked bool, routed bool,
  reasoning bool, unqueued bool, imported text)) WITH ORDINALITY
ORDER BY ordinality
