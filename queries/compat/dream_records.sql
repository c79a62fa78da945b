-- The text that dreams keep beside the drawers: their notes, and from 3.6 each observation that
-- one made or removed, and the lines of each card that one changed.
SELECT 'note' AS kind, c.workspace, c.observer, c.observed, NULL::text AS session, NULL::text AS id,
       note #>> '{}' AS content, NULL::timestamptz AS created_at, false AS dropped,
       false AS added, NULL::text AS run
FROM {{collections}} c, jsonb_path_query(c.dream_notes, 'lax $.entries[*].text') note
WHERE c.dream_notes IS NOT NULL AND jsonb_typeof(note) = 'string'
-- if dream_history
UNION ALL
SELECT 'observation', run.workspace, run.observer, run.observed, c.session_name, c.conclusion_id,
       c.content, c.created_at, c.kind = 'removed', false, run.id
FROM {{schema}}.dream_run_changes c JOIN {{dream_runs}} run ON run.id = c.run_id
WHERE c.content IS NOT NULL
  AND c.tenant_id = :tenant -- if dream_run_changes.tenant_id
  AND (run.workspace, coalesce(c.session_name, '')) NOT IN {{dead_sessions}} -- if tombstones
-- if dream_run_changes.peer_card_before
UNION ALL
SELECT 'card', run.workspace, run.observer, run.observed, NULL, NULL, line #>> '{}', c.created_at,
       NOT coalesce(c.peer_card_after @> line, false),
       NOT coalesce(c.peer_card_before @> line, false), run.id
FROM {{schema}}.dream_run_changes c JOIN {{dream_runs}} run ON run.id = c.run_id,
     LATERAL (SELECT DISTINCT line
              FROM jsonb_path_query(jsonb_build_array(c.peer_card_before, c.peer_card_after),
                                    'lax $[*][*]') line) lines
WHERE c.kind = 'peer_card' AND jsonb_typeof(line) = 'string'
  AND c.tenant_id = :tenant -- if dream_run_changes.tenant_id
-- end
-- end
