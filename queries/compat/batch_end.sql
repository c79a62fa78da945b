-- The last message id in d.batch, or NULL.
CASE WHEN d.batch -> -1 -> -1 BETWEEN '0' AND '9e18' THEN (d.batch -> -1 -> -1)::bigint END
