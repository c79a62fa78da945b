-- One whole drawer. `recency` is 1 for the newest rows, and rows of one instant share it.
-- `quoted` holds the texts that Honcho prints under a dream's conclusion: five sources of a pattern.
SELECT id, level, content, rank() OVER (ORDER BY created_at DESC) AS recency,
       sync_state IS NULL OR sync_state NOT IN ('failed', 'pending') AS searchable,
       CASE level
         WHEN 'deductive' THEN internal_metadata -> 'premises'
         WHEN 'inductive' THEN jsonb_path_query_array(internal_metadata, '$.sources[0 to 4]')
         WHEN 'contradiction' THEN internal_metadata -> 'sources'
       END AS quoted
FROM {{observations}} d
WHERE observer = :observer AND observed = :observed
