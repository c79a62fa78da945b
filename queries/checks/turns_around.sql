-- For each of some batches, the ids of every speaker's messages in it, of a few before, and of those
-- after it that had arrived when it was derived.
SELECT ARRAY((SELECT id FROM {{messages by key}} m
              WHERE workspace = b.workspace AND session = b.session AND seq_in_session < places.first
              ORDER BY seq_in_session DESC LIMIT :margin)
             UNION ALL
             (SELECT id FROM {{messages by key}} m
              WHERE workspace = b.workspace AND session = b.session
                AND seq_in_session BETWEEN places.first AND places.last
              ORDER BY seq_in_session LIMIT :most)
             UNION ALL
             (SELECT id
              FROM (SELECT id, created_at FROM {{messages by key}} m
                    WHERE workspace = b.workspace AND session = b.session AND seq_in_session > places.last
                    ORDER BY seq_in_session LIMIT :margin) m
              WHERE created_at <= b.derived_at)
             ORDER BY id)
FROM unnest(CAST(:workspaces AS text[]), CAST(:sessions AS text[]), CAST(:firsts AS bigint[]),
            CAST(:lasts AS bigint[]), CAST(:times AS timestamptz[]))
     WITH ORDINALITY AS b(workspace, session, first, last, derived_at, number),
LATERAL {{batch_places}} places
ORDER BY number
