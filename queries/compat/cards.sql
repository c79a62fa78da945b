-- Peer cards live on the observer: "peer_card" is its own, "<observed>_peer_card" another's.
SELECT p.workspace, p.name AS observer,
       CASE slot.key WHEN 'peer_card' THEN p.name ELSE left(slot.key, -10) END AS observed,
       CASE jsonb_typeof(slot.value) WHEN 'array' THEN slot.value
            ELSE jsonb_build_array(slot.value) END AS entries
FROM {{peers}} p,
     jsonb_each(CASE jsonb_typeof(p.internal_metadata) WHEN 'object' THEN p.internal_metadata END) slot
WHERE (slot.key = 'peer_card' OR right(slot.key, 10) = '_peer_card')
  AND slot.value NOT IN ('null', '[]')
