-- Live messages within -s, -p, --since and --until.
SELECT * FROM {{messages}} m
WHERE {{scope/in_window}}
  AND session = :session -- if :session
  AND peer = :peer -- if :peer
