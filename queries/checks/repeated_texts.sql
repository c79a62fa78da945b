-- The fingerprints that several messages have. Sorting bare numbers is the cheapest way to find them.
SELECT DISTINCT fingerprint
FROM (SELECT fingerprint, lag(fingerprint) OVER (ORDER BY fingerprint) AS previous
      FROM (SELECT {{match/fingerprint}} AS fingerprint FROM {{messages}} m
            WHERE created_at >= CAST(:since AS timestamptz) - CAST(:margin AS interval) -- if :since
            ORDER BY 1) m) m
WHERE fingerprint = previous
LIMIT :most
