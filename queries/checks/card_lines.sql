-- Each card with its lines, the most recently dreamt first. A card has no time of its own.
SELECT c.workspace, c.observer, c.observed, c.lines,
       drawer.dream ->> 'last_dream_at' IS NOT NULL AS dreamt, count(*) OVER () AS total
FROM (SELECT workspace, observer, observed, array_agg(content ORDER BY position) AS lines
      FROM {{scope/card_entries}} c
      WHERE observed = ANY (CAST(:about AS text[])) -- if :about
      GROUP BY 1, 2, 3) c
LEFT JOIN {{collections}} drawer USING (workspace, observer, observed)
ORDER BY drawer.dream ->> 'last_dream_at' COLLATE "C" DESC NULLS LAST,
         c.workspace COLLATE "C", c.observer COLLATE "C", c.observed COLLATE "C"
LIMIT :most
