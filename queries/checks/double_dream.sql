-- Conclusions of a dream that have the drawer, level and premises of one written shortly before.
-- With :ids, only drawers where one of those is involved, looked for around :times.
WITH conclusion AS (
  -- unless :ids
  SELECT id, workspace, observer, observed, session, level, created_at, source_ids, internal_metadata
  FROM {{observations}} d
  WHERE level <> 'explicit'
    AND :peer IN (observer, observed) -- if :peer
    AND created_at >= CAST(:since AS timestamptz) - 2 * CAST(:longest AS interval) -- if :since
  -- end
  -- if :ids
  SELECT DISTINCT ON (id) d.*
  FROM unnest(CAST(:observers AS text[]), CAST(:subjects AS text[]), CAST(:times AS timestamptz[]))
         AS traced(observer, observed, at),
  LATERAL (SELECT id, workspace, observer, observed, session, level, created_at, source_ids, internal_metadata
           FROM {{observations by key}} d
           WHERE created_at BETWEEN at - 2 * CAST(:longest AS interval) AND at + 3 * CAST(:longest AS interval)
             -- In a form that no index serves, since the index on time is the narrow one.
             AND observer || ' ' || observed = traced.observer || ' ' || traced.observed
             AND level <> 'explicit' OFFSET 0) d
  -- end
), linked AS (
  SELECT id, count(*) AS premises, bit_xor(hashtextextended(premise, 0)) AS fingerprint
  FROM {{premise_links}} link
  WHERE true
    AND false -- if :ids
    AND false -- if :since
  GROUP BY 1
), marked AS (
  -- One pass over the links spares most rows a lookup.
  SELECT d.id, workspace, observer, observed, session, created_at,
         coalesce(linked.premises, own.premises) AS premises,
         coalesce(linked.fingerprint, own.fingerprint)
           # hashtextextended(concat_ws(' ', workspace, observer, observed, level), 0) AS fingerprint
  FROM conclusion d LEFT JOIN linked ON linked.id = d.id,
  LATERAL (SELECT count(*) AS premises, bit_xor(hashtextextended(p.id, 0)) AS fingerprint
           FROM {{premises}} p WHERE linked.id IS NULL) own
  OFFSET 0
), spaced AS (
  SELECT *, lag(id) OVER alike AS earlier, created_at - lag(created_at) OVER alike AS gap
  FROM marked
  WHERE premises > 0
  WINDOW alike AS (PARTITION BY fingerprint ORDER BY created_at, id COLLATE "C")
), repeat AS MATERIALIZED (
  SELECT * FROM spaced WHERE gap BETWEEN :shortest AND :longest
), asked AS MATERIALIZED (
  SELECT workspace, payload ->> 'observer' AS observer, payload ->> 'observed' AS observed,
         array_agg(created_at) AS times
  FROM {{queue}} q
  WHERE task_type = 'dream' AND EXISTS (SELECT FROM repeat)
  GROUP BY 1, 2, 3
), unasked AS (
  SELECT repeat.*, count(*) OVER (
           PARTITION BY workspace, observer, observed ORDER BY created_at
           RANGE BETWEEN CAST(:longest AS interval) PRECEDING AND CAST(:longest AS interval) FOLLOWING
         ) AS together
  FROM repeat LEFT JOIN asked USING (workspace, observer, observed)
  -- A dream that was queued between the two is a dream of its own.
  WHERE NOT EXISTS (SELECT FROM unnest(times) at WHERE at BETWEEN created_at - gap AND created_at)
), drawer AS (
  SELECT workspace, observer, observed, count(*) AS repeats, max(created_at) AS last_at,
         (array_agg(id ORDER BY created_at DESC, id COLLATE "C"))[1:4] AS examples,
         (array_agg(earlier ORDER BY created_at DESC, id COLLATE "C"))[1] AS earlier
  FROM unasked
  -- One dream can draw two conclusions from the same premises, so a single repeat must be clear.
  WHERE (together > 1 OR premises > 1 AND gap >= :clear) AND {{scope/holds_observation}}
  GROUP BY 1, 2, 3
  HAVING bool_or(ARRAY[id, earlier] && CAST(:ids AS text[])) -- if :ids
)
SELECT drawer.*, ARRAY(SELECT content FROM {{observations by key}} d
                       WHERE d.id = ANY (ARRAY[earlier, examples[1]]) ORDER BY created_at) AS texts
FROM drawer
ORDER BY workspace COLLATE "C", observer COLLATE "C", observed COLLATE "C"
