-- Turns the rows of `turn` into a healthy install, in which hermes observes everyone that it meets.
CREATE TEMP TABLE said AS
SELECT *, row_number() OVER (PARTITION BY workspace, session ORDER BY id) AS place,
       timestamptz '2026-01-01 00:00Z' + id * interval '7 seconds' AS at,
       left(md5('message ' || id), 21) AS public_id,
       'Order ' || translate(left(md5(id::text), 7), '0123456789', 'ghijklmnop')
       || CASE WHEN id % 9 = 0 THEN ' waits for a redeploy' ELSE ' is on its way' END
       || ', so the kiln schedule and the glaze list should be checked first.'
       || CASE WHEN id % 1000000 = 5 THEN ' The limit is 0.8537.' ELSE '' END AS words
FROM turn;
CREATE TEMP TABLE seat AS
SELECT workspace, session, peer, min(at) AS at FROM said GROUP BY 1, 2, 3;
CREATE TEMP TABLE copy AS
SELECT said.*, observer
FROM said, unnest(ARRAY[peer] || CASE WHEN peer <> 'hermes' THEN ARRAY['hermes'] END) observer;

INSERT INTO workspaces (name, configuration, created_at)
SELECT workspace, '{}', min(at) FROM seat GROUP BY 1;
INSERT INTO peers (workspace_name, name, configuration, internal_metadata, created_at)
SELECT workspace, peer, '{}', '{"peer_card": ["ATTRIBUTE: Keeps a kiln schedule"]}', min(at)
FROM seat GROUP BY 1, 2;
INSERT INTO sessions (workspace_name, name, id, is_active, configuration, internal_metadata, created_at)
SELECT workspace, session, left(md5(workspace || session), 21), true, '{}', '{}', min(at)
FROM seat GROUP BY 1, 2;
INSERT INTO session_peers (workspace_name, session_name, peer_name, configuration, joined_at)
SELECT workspace, session, peer, jsonb_build_object('observe_others', peer = 'hermes'), at FROM seat;
INSERT INTO messages (workspace_name, session_name, peer_name, id, public_id, seq_in_session,
                      content, token_count, metadata, created_at)
SELECT workspace, session, peer, id, public_id, place, words || tail, 30 + length(tail) / 4, '{}', at
FROM said ORDER BY id;
INSERT INTO message_embeddings (workspace_name, session_name, peer_name, message_id, sync_state,
                                sync_attempts, created_at)
SELECT workspace, session, peer, public_id, 'synced', 0, at FROM said ORDER BY id;
INSERT INTO documents (workspace_name, session_name, observer, observed, id, content, level,
                       times_derived, sync_state, sync_attempts, source_ids, internal_metadata, created_at)
SELECT workspace, session, observer, peer, left(md5(observer || id), 21), peer || ' said: ' || words,
       'explicit', 1, 'synced', 0, 'null', jsonb_build_object('message_ids', jsonb_build_array(id)),
       at + interval '4 seconds'
FROM copy ORDER BY id;
-- As after a bulk import, many drawers date from the same second.
INSERT INTO collections (workspace_name, observer, observed, created_at, internal_metadata)
SELECT workspace, observer, peer, timestamptz '2026-01-01 00:00Z' + row_number() OVER () * interval '0.1 s',
       jsonb_build_object('dream', jsonb_build_object('last_dream_at', max(at),
                                                      'last_dream_document_count', count(*)))
FROM copy GROUP BY 1, 2, 3;
INSERT INTO queue (id, workspace_name, message_id, task_type, work_unit_key, payload, processed, created_at)
SELECT id, workspace, id, 'representation', concat_ws(':', 'representation', workspace, session, peer),
       jsonb_build_object('observed', peer, 'session_name', session,
                          'observers', jsonb_build_array(peer, 'hermes')), true, at
FROM said ORDER BY id;
DROP TABLE turn, said, seat, copy;
