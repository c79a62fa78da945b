-- What the dream history keeps of the observation with this id.
SELECT kind, workspace, observer, observed, id, content, created_at,
       CASE WHEN dropped THEN created_at END AS dropped_at
FROM {{scope/dream_records}} r WHERE id = :row_id
