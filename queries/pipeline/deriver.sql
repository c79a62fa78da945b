-- Signs of life. One deriver serves every workspace, so the caller lifts -w.
SELECT (SELECT max(created_at) FROM {{schema}}.queue WHERE task_type = 'reconciler' AND processed
       ) AS heartbeat_at,
       (SELECT max(created_at) FROM {{schema}}.queue
        WHERE task_type = 'reconciler' AND work_unit_key = 'reconciler:cleanup_queue') AS cleaned_at,
       (SELECT max(created_at) FROM {{all_observations}} d
        WHERE batch IS NOT NULL AND is_original) AS wrote_at,
       (SELECT max(created_at) FROM {{all_observations}} d
        WHERE batch -> 0 IS NOT NULL AND is_original) AS derived_at,
       -- if active_queue_sessions
       (SELECT max(last_updated) FROM {{schema}}.active_queue_sessions) AS claimed_at,
       (SELECT max(last_updated) FROM {{schema}}.active_queue_sessions
        WHERE work_unit_key ~ '(^|:)dream:') AS dreaming_since,
       -- end
       -- if tenants.derivation_paused
       -- A pause takes effect only under MULTI_TENANT, which is when queue rows name a tenant.
       EXISTS (SELECT FROM {{schema}}.tenants WHERE tenant_id = :tenant AND derivation_paused)
       AND EXISTS (SELECT FROM {{schema}}.queue WHERE tenant_id = :tenant AND NOT processed) AS paused,
       -- end
       (SELECT min(created_at) FROM {{schema}}.queue WHERE task_type = 'reconciler' AND NOT processed
       ) AS heartbeat_waiting_since,
       ARRAY(SELECT created_at FROM {{schema}}.queue
             WHERE task_type = 'reconciler' AND processed AND work_unit_key = 'reconciler:sync_vectors'
             ORDER BY created_at DESC LIMIT :beats) AS heartbeats,
       true -- if document_sources
       false -- unless document_sources
       AS since_3_2
