-- Each observation with its copies, about the peer :observed or like the rows :ids, if given.
-- Copies have one text and batch, and lie in different drawers. A row without a batch, as a repair
-- writes it, is a copy of the last one with its text. The same words from later talk are not.
SELECT (array_agg(id ORDER BY observer <> observed, created_at, id COLLATE "C"))[1] AS id,
       array_agg(id ORDER BY id COLLATE "C") AS ids, workspace, observed,
       min(session COLLATE "C") AS session, min(level) AS level, min(first) AS first_message,
       max(last) AS last_message, min(created_at) AS created_at, max(characters) AS characters,
       max(times_derived) AS times_derived, bool_or(in_scope) AS in_scope
FROM (SELECT *, row_number() OVER (PARTITION BY text, observed, origin, observer ORDER BY created_at, id) AS nth
      FROM (SELECT *, coalesce(first, max(first) OVER (PARTITION BY text, observed ORDER BY created_at)) AS origin
            FROM (SELECT id, workspace, observer, observed, session, level, created_at, times_derived,
                         {{match/fingerprint}} AS text, length(content) AS characters,
                         {{batch_start}} AS first, {{batch_end}} AS last,
                         ({{scope/holds_observation}}) IS TRUE AS in_scope
                  FROM {{observations}} d
                  WHERE true
                    AND observed = :observed -- if :observed
                    -- if :ids
                    AND {{match/fingerprint}} IN (SELECT {{match/fingerprint}} FROM {{all_observations by key}} d
                                                  WHERE id = ANY (CAST(:ids AS text[])))
                    -- end
            ) d) d) d
GROUP BY text, observed, origin, nth, workspace
