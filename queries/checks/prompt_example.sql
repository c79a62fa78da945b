-- Observations and card lines that read like an example in the deriver's prompt, where the
-- messages behind them (for a card, all of the peer's) have none of that example's key words.
WITH example AS (
  SELECT * FROM unnest(CAST(:claims AS text[]), CAST(:grounds AS text[]))
                WITH ORDINALITY AS example(claim, ground, number)
), suspect AS MATERIALIZED (
  SELECT * FROM {{scope/observations}} d -- unless :ids
  -- if :ids
  SELECT * FROM (SELECT * FROM {{observations by key}} d
                 WHERE id = ANY (CAST(:ids AS text[])) OFFSET 0) d
  -- end
  WHERE textsend(content) LIKE ANY (CAST(:hints AS bytea[])) AND {{batch_start}} IS NOT NULL
), line AS MATERIALIZED (
  SELECT * FROM {{scope/card_entries}} c JOIN example ON c.content ~* example.claim
  WHERE false -- if :ids
)
SELECT d.workspace, d.observed, 'observation' AS place, d.id, d.content, example.number AS example,
       octet_length(seen.text) < length(seen.text) * 1.1 AS in_latin_script
FROM suspect d
JOIN example ON d.content ~* example.claim,
LATERAL {{seen_text}} seen(text)
WHERE seen.text !~* example.ground AND d.observed !~* example.ground
UNION ALL
SELECT workspace, observed, '', 'card of ' || observer, content, number, false
FROM line
WHERE observed !~* ground
  AND NOT EXISTS (SELECT FROM {{messages}} m
                  WHERE (m.workspace, m.peer) = (line.workspace, line.observed) AND m.content ~* ground)
ORDER BY 1, 2, 6, 4
