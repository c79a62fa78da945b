-- The first message id in d.batch, or NULL. `-> 0` leaves a plain number as it is.
CASE WHEN d.batch -> 0 -> 0 BETWEEN '0' AND '9e18' THEN (d.batch -> 0 -> 0)::bigint END
