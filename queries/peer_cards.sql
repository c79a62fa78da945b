-- Every peer card in scope, with its lines.
SELECT c.workspace, c.observer, c.observed, c.lines, p.created_at AS observer_created_at
FROM (SELECT workspace, observer, observed, array_agg(content ORDER BY position) AS lines
      FROM {{scope/card_entries}} c
      WHERE observed = :observed -- if :observed
      GROUP BY 1, 2, 3) c
JOIN {{peers}} p ON p.workspace = c.workspace AND p.name = c.observer
ORDER BY c.workspace COLLATE "C", c.observed COLLATE "C", c.observer <> c.observed,
         c.observer COLLATE "C"
