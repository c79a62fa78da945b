-- The "now" for ages: the server's clock, or the newest row.
-- switches :latest
SELECT now() -- unless :latest
-- if :latest
SELECT coalesce(greatest(
  (SELECT max(created_at) FROM {{all_observations}} d),
  (SELECT max(created_at) FROM {{sessions}} s),
  (SELECT max(created_at) FROM {{schema}}.queue), -- if readable.queue
  -- A client can date a message ahead; its embedding row tells when it really came.
  (SELECT least(m.created_at
                , (SELECT e.created_at FROM {{embeddings by key}} e WHERE e.message = m.public_id LIMIT 1) -- if readable.message_embeddings
          )
   FROM (SELECT * FROM {{messages}} m WHERE created_at <= now() ORDER BY created_at DESC LIMIT 1) m)
), now())
-- end
