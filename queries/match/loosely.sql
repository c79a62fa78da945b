-- Whether `content` has the text, if only inside a longer word or number. CASE fixes the order, so
-- the exact test runs only on the few rows that pass a cheap one.
-- switches :regex
{{match/nfc}} ~* :pattern -- if :regex
-- unless :regex
CASE WHEN
  true -- unless :byte_filters
  -- if :byte_filters
  CASE WHEN
    {{match/bytes}} LIKE ANY (CAST(:filters_and_odd_bytes AS bytea[])) -- if :filters_and_odd_bytes
    true -- unless :filters_and_odd_bytes
  THEN {{match/bytes}} LIKE ANY (CAST(:byte_filters AS bytea[])) OR content COLLATE "C" ~ :odd
  ELSE false END
  -- end
THEN {{match/surely}} OR {{match/folded}} ~ :loose_pattern
  AND {{match/folded}} ~ :respelt_pattern -- if :respelt_pattern
ELSE false END
-- end
