-- For each peer with a card: its size, and the peer's newest observation, beside which it is shown.
SELECT c.workspace, c.observed, c.lines, c.characters, d.newest
FROM (SELECT workspace, observed, count(*) AS lines, sum(length(content)) AS characters
      FROM (SELECT DISTINCT workspace, observed, content FROM {{scope/card_entries}} c) c
      GROUP BY 1, 2) c
JOIN (SELECT DISTINCT ON (workspace, observed) workspace, observed, id AS newest
      FROM {{scope/observations}} d
      ORDER BY workspace, observed, created_at DESC, id COLLATE "C") d USING (workspace, observed)
