-- Every drawer in scope that can have had a file: those ever written to, each peer's own, and each
-- one that has a card or had one.
SELECT * FROM (
  SELECT workspace, observer, observed FROM {{collections}} c
  UNION
  SELECT workspace, name, name FROM {{peers}} p
  UNION
  SELECT p.workspace, p.name, left(slot, -10)
  FROM {{peers}} p,
       jsonb_object_keys(CASE jsonb_typeof(p.internal_metadata) WHEN 'object' THEN p.internal_metadata END) slot
  WHERE right(slot, 10) = '_peer_card'
) drawer
WHERE :peer IN (observer, observed) -- if :peer
