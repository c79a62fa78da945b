-- For each of some batches, every speaker's messages in it, a few before, and those after it that
-- had arrived when it was derived. Each is [id, peer, content].
SELECT number - 1 AS number,
       (SELECT json_agg(json_build_array(id, peer, content) ORDER BY id)
        FROM ((SELECT id, peer, content FROM {{messages by key}} m
               WHERE workspace = b.workspace
                 AND session BETWEEN b.session AND b.session AND id < b.first
               ORDER BY session DESC, id DESC LIMIT :margin)
              UNION ALL
              (SELECT id, peer, content FROM {{messages by key}} m
               WHERE workspace = b.workspace AND session = b.session
                 AND id BETWEEN b.first AND b.last
               ORDER BY id LIMIT :most)
              UNION ALL
              (SELECT id, peer, content
               FROM (SELECT * FROM {{messages by key}} m
                     WHERE workspace = b.workspace
                       AND session BETWEEN b.session AND b.session AND id > b.last
                     ORDER BY session, id LIMIT :margin) m
               WHERE created_at <= b.derived_at)) turn) AS turns
FROM unnest(CAST(:workspaces AS text[]), CAST(:sessions AS text[]), CAST(:firsts AS bigint[]),
            CAST(:lasts AS bigint[]), CAST(:times AS timestamptz[]))
     WITH ORDINALITY AS b(workspace, session, first, last, derived_at, number)
