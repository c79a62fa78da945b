-- The projects that the newest messages in scope name in their metadata, under the first of :keys.
SELECT workspace, session, left(project, 500) AS project, count(*) AS messages
FROM (SELECT workspace, session,
             (SELECT metadata ->> key FROM unnest(CAST(:keys AS text[])) WITH ORDINALITY k(key, place)
              WHERE jsonb_typeof(metadata -> key) = 'string' ORDER BY place LIMIT 1) AS project
      FROM (SELECT workspace, session, metadata FROM {{scope/messages}} m ORDER BY id DESC LIMIT :most) m
      OFFSET 0) m
WHERE project <> ''
GROUP BY 1, 2, 3
