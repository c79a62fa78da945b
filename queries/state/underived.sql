-- Each message in scope from which nothing was derived, with its fate. Without a text, any
-- observation counts, even a deleted one. Routing follows today's settings unless a queue row survives.
-- Sets of ids are bitmaps, 64 ids to a word. Behind an OFFSET the planner expects few groups, and
-- hashes them. With a quoted 0, it also lets each worker fold its own share.
WITH stored AS MATERIALIZED (
  SELECT word, bit_or(bit) AS bits
  FROM (SELECT id >> 6 AS word, {{state/bit}} AS bit FROM {{scope/messages in full}} m OFFSET '0') m
  GROUP BY 1
), batch AS MATERIALIZED (
  -- A batch of one message needs no unpacking, and only a 2.4 range needs its place. Comparing JSON
  -- is slow, so the workers leave the folding to one process.
  SELECT word, batch, bit_or(bit) AS bits
  FROM (SELECT id >> 6 AS word, {{state/bit}} AS bit,
               CASE WHEN id IS NOT NULL THEN NULL
                    WHEN jsonb_typeof(batch -> 0) = 'array'
                    THEN jsonb_build_object('batch', batch, 'workspace', workspace, 'session', session,
                                            'observed', observed)
                    ELSE batch END AS batch
        FROM (SELECT *, CASE WHEN batch -> 1 IS NULL AND batch -> 0 BETWEEN '0' AND '9e18'
                             THEN (batch -> 0)::bigint END AS id
              FROM (SELECT workspace, session, observed, batch FROM {{all_observations in full}} d
                    -- if :since
                    -- An earlier row counts too if a client dated its messages ahead.
                    WHERE created_at >= :since
                       OR batch -> -1 -> -1 >= (SELECT to_jsonb(min(word) << 6) FROM stored)
                    -- end
                    OFFSET '0') d
              WHERE CASE jsonb_typeof(batch) WHEN 'array' THEN true ELSE false END OFFSET '0') d
        OFFSET 0) d
  GROUP BY 1, 2
), in_range AS MATERIALIZED (
  SELECT listed.id
  FROM (SELECT batch AS placed FROM batch WHERE jsonb_typeof(batch) = 'object' OFFSET 0) ranges,
  LATERAL jsonb_to_record(placed) AS d(batch jsonb, workspace text, session text, observed text),
  LATERAL {{batch_members}} listed
), member AS (
  SELECT entry::bigint AS id
  FROM (SELECT jsonb_array_elements(batch) AS entry FROM batch WHERE jsonb_typeof(batch) = 'array') d
  WHERE entry BETWEEN '0' AND '9e18'
  UNION ALL
  TABLE in_range
), listed AS MATERIALIZED (
  SELECT word, bit_or(bits) AS bits
  FROM (SELECT word, bits FROM batch UNION ALL SELECT id >> 6, {{state/bit}} FROM member OFFSET 0) part
  GROUP BY 1
), unlisted AS MATERIALIZED (
  SELECT word << 6 | bit AS id
  FROM (SELECT word, stored.bits & ~coalesce(listed.bits, 0) AS bits
        FROM stored LEFT JOIN listed USING (word)) rest,
       generate_series(0, 63) bit
  WHERE bits <> 0 AND bits >> bit & 1 = 1
), item AS (
  SELECT message_id AS id, bool_or(pending) AS pending, bool_or(failed) AS failed
  FROM {{state/items}} q GROUP BY 1
)
SELECT m.id, m.workspace, m.session, m.peer, m.token_count, m.created_at,
       item.id IS NOT NULL AS queued, {{state/fate}} AS fate
FROM unlisted
JOIN {{scope/messages}} m USING (id)
LEFT JOIN item USING (id)
LEFT JOIN {{unqueued_imports}} held USING (public_id)
LEFT JOIN unnest(CAST(:route_workspaces AS text[]), CAST(:route_sessions AS text[]),
                 CAST(:route_speakers AS text[])) AS route(workspace, session, peer)
  USING (workspace, session, peer),
LATERAL (SELECT false AS kept, item.id IS NOT NULL OR route.peer IS NOT NULL AS routed,
                false AS removed, false AS repeated, false AS linked, true AS reasoning,
                item.id IS NULL AND {{state/never_queued}} AS unqueued) evidence
WHERE EXISTS (SELECT FROM unlisted)
  -- if conclusion_source_messages
  AND NOT EXISTS (SELECT FROM {{citations}} c WHERE c.message = m.public_id AND {{cites_own}})
  -- end
