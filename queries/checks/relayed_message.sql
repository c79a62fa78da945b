-- Long messages whose text another peer wrote first, with what tells the two peers' roles.
-- With :ids, only the pairs that have one of those messages, looked for within :reach ids of them.
WITH turn AS (
  -- unless :ids
  SELECT id, created_at, hashtext(peer) AS speaker, {{match/fingerprint}} AS fingerprint
  FROM {{messages}} m
  WHERE octet_length(content) >= :shortest AND token_count >= :fewest_tokens
    AND created_at >= CAST(:since AS timestamptz) - CAST(:longest_gap AS interval) -- if :since
    AND {{match/fingerprint}} = ANY (CAST(:repeated AS bigint[])) -- if :repeated
  -- end
  -- if :ids
  SELECT DISTINCT m.id, m.created_at, hashtext(m.peer) AS speaker, hashtextextended(m.content, 0) AS fingerprint
  FROM unnest(CAST(:ids AS bigint[]), CAST(:sizes AS int[])) AS traced(id, size),
  LATERAL (SELECT id, created_at, peer, content, token_count FROM {{messages by key}} m
           WHERE m.id BETWEEN traced.id - :reach AND traced.id + :reach
             AND octet_length(content) = traced.size OFFSET 0) m
  WHERE token_count >= :fewest_tokens
  -- end
), repeat AS MATERIALIZED (
  SELECT id, first_id
  FROM (SELECT id, first_value(id) OVER alike AS first_id,
               speaker <> first_value(speaker) OVER alike AS by_another
        FROM turn
        WINDOW alike AS (PARTITION BY fingerprint ORDER BY created_at, id ROWS UNBOUNDED PRECEDING)) turn
  WHERE by_another
    AND ARRAY[id, first_id] && CAST(:ids AS bigint[]) -- if :ids
), relay AS MATERIALIZED (
  SELECT copy.workspace, copy.session, copy.peer, copy.id, copy.created_at,
         first.session AS source_session, first.peer AS source,
         starts_with(first.metadata ->> 'type', 'assistant_') IS TRUE AS wrote_as_agent,
         copy.session <> first.session AND copy.created_at - first.created_at <= :soon
           AND ascii(copy.content) NOT IN (ascii('<'), ascii('[')) AS passed_on
  FROM repeat,
  LATERAL (SELECT * FROM {{scope/messages by key}} m WHERE m.id = repeat.id OFFSET 0) copy,
  LATERAL (SELECT * FROM {{messages by key}} m WHERE m.id = repeat.first_id OFFSET 0) first
  WHERE copy.content = first.content AND copy.created_at - first.created_at <= :longest_gap
    AND starts_with(copy.metadata ->> 'type', 'assistant_') IS NOT TRUE
), kind AS (
  SELECT r.workspace, r.peer, source, wrote_as_agent, passed_on,
         own.session_configuration AS settings, other.session_configuration AS source_settings,
         count(*) AS messages, max(created_at) AS last_at, array_agg(id ORDER BY id DESC) AS ids
  FROM relay r
  LEFT JOIN {{members}} own ON (own.workspace, own.session, own.peer) = (r.workspace, r.session, r.peer)
  LEFT JOIN {{members}} other
    ON (other.workspace, other.session, other.peer) = (r.workspace, r.source_session, r.source)
  GROUP BY 1, 2, 3, 4, 5, 6, 7
)
SELECT workspace, peer, source, wrote_as_agent, passed_on, settings, source_settings, messages, last_at,
       ids,
       ARRAY(SELECT (SELECT public_id FROM {{messages by key}} m WHERE m.id = newest.id)
             FROM unnest(ids[1:5]) AS newest(id)) AS examples,
       (SELECT content FROM {{messages by key}} m WHERE m.id = ids[1]) AS content
FROM kind
ORDER BY workspace COLLATE "C", peer COLLATE "C", ids DESC
