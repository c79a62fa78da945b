-- For the batch of each of some observations: its messages, the cited ones, the other speakers'
-- turns among them, and the turn before. Each is [id, speaker, characters, bytes].
WITH own AS MATERIALIZED (
  SELECT d.id, d.workspace, spoken.*, (SELECT count(DISTINCT id) FROM {{batch_ids}} named) AS named
  FROM {{observations by key}} d,
  LATERAL (SELECT min(m.session) FILTER (WHERE link = 'batch') AS session,
                  min(seq_in_session) FILTER (WHERE link = 'batch') AS first,
                  max(seq_in_session) FILTER (WHERE link = 'batch') AS last,
                  count(*) FILTER (WHERE link = 'batch') AS found, array_agg(m.id) AS ids
           FROM {{linked_messages}} m) spoken
  WHERE d.id = ANY (CAST(:ids AS text[]))
)
SELECT own.id AS observation, own.named > own.found AS has_gaps,
       ARRAY(SELECT jsonb_build_array(m.id, peer, length(content), octet_length(content))
             FROM (SELECT unnest(own.ids) AS id
                   UNION ALL
                   (SELECT id FROM {{messages by key}} m
                    WHERE workspace = own.workspace AND session = own.session AND seq_in_session < own.first
                    ORDER BY seq_in_session DESC LIMIT 1)
                   UNION ALL
                   (SELECT id FROM {{messages by key}} m
                    WHERE workspace = own.workspace AND session = own.session
                      AND seq_in_session BETWEEN own.first AND own.last
                    ORDER BY seq_in_session LIMIT 500)) wanted,
             LATERAL (SELECT * FROM {{messages by key}} m WHERE m.id = wanted.id OFFSET 0) m) AS turns
FROM own
