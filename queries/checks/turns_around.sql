-- For each of some batches, the ids of every speaker's messages in it, of a few before, and of those
-- after it that had arrived when it was derived.
SELECT ARRAY((SELECT id FROM {{messages by key}} m
              WHERE workspace = b.workspace
                AND session BETWEEN b.session AND b.session AND id < b.first
              ORDER BY session DESC, id DESC LIMIT :margin)
             UNION ALL
             (SELECT id FROM {{messages by key}} m
              WHERE workspace = b.workspace AND session = b.session
                AND id BETWEEN b.first AND b.last
              ORDER BY id LIMIT :most)
             UNION ALL
             (SELECT id
              FROM (SELECT id, created_at FROM {{messages by key}} m
                    WHERE workspace = b.workspace
                      AND session BETWEEN b.session AND b.session AND id > b.last
                    ORDER BY session, id LIMIT :margin) m
              WHERE created_at <= b.derived_at)
             ORDER BY id)
FROM unnest(CAST(:workspaces AS text[]), CAST(:sessions AS text[]), CAST(:firsts AS bigint[]),
            CAST(:lasts AS bigint[]), CAST(:times AS timestamptz[]))
     WITH ORDINALITY AS b(workspace, session, first, last, derived_at, number)
ORDER BY number
