-- When the newest :most messages in scope begin. NULL if there are no more than that.
SELECT (SELECT created_at FROM {{scope/messages}} m WHERE created_at <= :as_of
        ORDER BY created_at DESC OFFSET :most LIMIT 1)
