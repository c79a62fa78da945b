-- Fills the tables from bench.sentence. Every choice is a hash of the row's number, so the same
-- size always gives the same rows. Messages come in blocks of ten, which take turns over 2,000
-- sessions; each block gives nine observations in three drawers, and one deduction.
CREATE FUNCTION bench.pick(n bigint, salt int, size int) RETURNS int
  IMMUTABLE LANGUAGE sql RETURN abs(hashint8extended(n, salt) % size);
CREATE FUNCTION bench.id(kind text, n bigint) RETURNS text
  IMMUTABLE LANGUAGE sql RETURN left(md5(kind || n), 21);
CREATE FUNCTION bench.at(message bigint) RETURNS timestamptz
  STABLE LANGUAGE sql RETURN timestamptz '2026-01-01 00:00Z' + message * interval '8 seconds';

CREATE FUNCTION bench.words(wanted int) RETURNS text
  STABLE LANGUAGE sql RETURN (SELECT text FROM bench.sentence WHERE n = wanted);

-- Vectors for every row would take 12 GB. They go to all the rows that a timed command compares:
-- the first blocks, and all sessions of the person in whose talk the searched texts are planted.
-- With one person, for `audit memory`, every row has one.
CREATE TABLE bench.direction AS
SELECT n, ARRAY(SELECT (bench.pick(n * 1536 + i, 10, 2000001) - 1e6) / 2.3e7
                FROM generate_series(1, 1536) i)::vector AS embedding
FROM generate_series(0, 999) n;
ALTER TABLE bench.direction ADD PRIMARY KEY (n);
CREATE FUNCTION bench.direction(wanted int) RETURNS vector
  STABLE LANGUAGE sql RETURN (SELECT embedding FROM bench.direction WHERE n = wanted);
CREATE FUNCTION bench.vector(block bigint, n bigint) RETURNS vector STABLE LANGUAGE sql
  RETURN CASE WHEN block % 20 = 7 OR block < 200 OR (SELECT people FROM bench.size) = 1
              THEN bench.direction(bench.pick(n, 11, 1000)) END;

CREATE VIEW bench.block AS
SELECT b, 'session-' || b % 2000 AS session, 'person-' || chr(97 + (b % people)::int) AS person,
       ' The limit is ' || 100 + bench.pick(b, 1, 9000) || '.' AS value,
       CASE WHEN b % (blocks / 20) = 7 THEN ' Set 0.8537 for the 물푸레나무 in Threshfield.'
            WHEN b % (blocks / 500) = 3 THEN ' Ticket ' || 700000 + b / (blocks / 500) % 50 || '.'
            WHEN b % 40 = 27 THEN ' Pruning the quince orchard: 모과나무 가지치기.'
            ELSE '' END AS planted
FROM bench.size, generate_series(0::bigint, blocks - 1) b;

INSERT INTO workspaces (name, configuration, created_at) VALUES ('bench', '{}', bench.at(0));
INSERT INTO peers (workspace_name, name, configuration, internal_metadata, created_at)
SELECT 'bench', name, '{}', '{"peer_card": ["ATTRIBUTE: Likes tidy logs"]}', bench.at(0)
FROM (SELECT DISTINCT person FROM bench.block WHERE b < 20 UNION SELECT 'hermes') named(name);
INSERT INTO sessions (workspace_name, id, name, is_active, configuration, internal_metadata, created_at)
SELECT 'bench', bench.id('s', b), session, true, '{}',
       jsonb_build_object('summaries', jsonb_build_object('honcho_chat_summary_short',
         jsonb_build_object('content', (SELECT string_agg(text, ' ') FROM bench.sentence
                                        WHERE n BETWEEN b % 1980 AND b % 1980 + 19)))),
       bench.at(b * 10)
FROM bench.block WHERE b < 2000;
INSERT INTO session_peers (workspace_name, session_name, peer_name, configuration, joined_at)
SELECT 'bench', session, peer, jsonb_build_object('observe_others', peer = 'hermes'), bench.at(b * 10)
FROM bench.block, unnest(ARRAY[person, 'hermes']) peer WHERE b < 2000;

INSERT INTO messages (workspace_name, id, public_id, session_name, peer_name, seq_in_session,
                      token_count, metadata, created_at, content)
SELECT 'bench', id, bench.id('m', id), session, CASE turn % 2 WHEN 1 THEN person ELSE 'hermes' END,
       b / 2000 * 10 + turn, 110, '{}', bench.at(id),
       concat_ws(' ', bench.words(base + bench.pick(id, 2, 2000)),
                      bench.words(base + bench.pick(id, 3, 2000)),
                      bench.words(base + bench.pick(id, 4, 2000)), bench.words(bench.pick(id, 5, 2000)))
       || CASE WHEN turn IN (5, 6) THEN value ELSE '' END
       || CASE WHEN turn = 3 THEN planted ELSE '' END
       || CASE WHEN bench.pick(id, 6, 5) = 0 THEN ' Then redeploy.' ELSE '' END
FROM bench.block, generate_series(1, 10) turn,
     LATERAL (SELECT b * 10 + turn AS id) numbered,
     LATERAL (SELECT CASE WHEN bench.pick(id, 7, 100) < 63 THEN 2000 ELSE 0 END AS base OFFSET 0) korean;

INSERT INTO message_embeddings (workspace_name, message_id, session_name, peer_name, created_at,
                                sync_state, sync_attempts, embedding)
SELECT 'bench', public_id, session_name, peer_name, created_at, 'synced', 0,
       bench.vector((id - 1) / 10, id)
FROM messages;

INSERT INTO documents (workspace_name, id, observer, observed, session_name, level, times_derived,
                       sync_state, sync_attempts, created_at, source_ids, internal_metadata, embedding,
                       content)
SELECT 'bench', bench.id('d', b * 10 + slot),
       CASE WHEN slot <= 3 THEN person ELSE 'hermes' END, observed,
       CASE WHEN slot < 10 THEN session END,
       CASE WHEN slot < 10 THEN 'explicit' ELSE 'deductive' END, 1, 'synced', 0,
       bench.at(b * 10 + 11),
       CASE WHEN slot < 10 THEN 'null'
            ELSE jsonb_build_array(bench.id('d', b * 10 + 4), bench.id('d', b * 10 + 5)) END,
       jsonb_build_object('message_created_at', bench.at(b * 10 + 9), 'message_ids',
         CASE WHEN slot < 10 THEN jsonb_build_array(first, first + 2, first + 4, first + 6, first + 8)
              ELSE '[]' END),
       bench.vector(b, fact),
       observed || ' said: ' || bench.words(bench.pick(fact, 8, 2000))
       || CASE WHEN slot % 3 = 0 AND b % 3 > 0 THEN value ELSE '' END
       || CASE WHEN slot IN (1, 4) THEN planted ELSE '' END
       || CASE WHEN bench.pick(fact, 9, 5) = 0 THEN ' Then redeploy.' ELSE '' END
FROM bench.block, generate_series(1, 10) slot,
     LATERAL (SELECT CASE WHEN slot BETWEEN 7 AND 9 THEN 'hermes' ELSE person END AS observed,
                     b * 10 + CASE WHEN slot <= 6 THEN 1 ELSE 2 END AS first,
                     b * 10 + CASE WHEN slot <= 3 THEN slot + 3 ELSE slot END AS fact) placed;

INSERT INTO collections (workspace_name, observer, observed, created_at, internal_metadata)
SELECT 'bench', observer, observed, min(created_at), jsonb_build_object('dream',
       jsonb_build_object('last_dream_at', max(created_at), 'last_dream_document_count', count(*)))
FROM documents GROUP BY 2, 3;

-- Twelve hours of queue rows, which is what survives Honcho's cleanup.
INSERT INTO queue (id, workspace_name, message_id, task_type, work_unit_key, payload, processed,
                   created_at)
SELECT id, 'bench', id, 'representation', concat_ws(':', 'representation:bench', session_name, peer_name),
       jsonb_build_object('observed', peer_name, 'observers', jsonb_build_array(peer_name, 'hermes')),
       true, created_at
FROM messages, bench.size WHERE id > blocks * 10 - 5400;
