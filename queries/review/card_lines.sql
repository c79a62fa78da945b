-- Card lines in scope. A line's own id can outlast a change of its text, and a verdict must not,
-- so here it ends in a few digits that stand for the whole card.
SELECT id, line_id, workspace, observer, observed, content
FROM (SELECT id || '-' || left(encode(sha256(textsend(string_agg(content, chr(10)) OVER card)), 'hex'), 4) AS id,
             id AS line_id, workspace, observer, observed, content, position
      FROM {{scope/card_entries}} c
      WHERE observed = ANY (CAST(:about AS text[])) -- if :about
      WINDOW card AS (PARTITION BY workspace, observer, observed ORDER BY position
                      ROWS BETWEEN UNBOUNDED PRECEDING AND UNBOUNDED FOLLOWING)) c
ORDER BY workspace COLLATE "C", observed COLLATE "C", observer <> observed, observer COLLATE "C",
         position
