-- Whether the observation of citation c is about the author of the cited message m. If not, m is
-- only context, and was not derived. IS TRUE leaves the lookup until after the join.
(m.peer = (SELECT citing.observed FROM {{all_observations by key}} citing
           WHERE citing.id = c.observation LIMIT 1)) IS TRUE
