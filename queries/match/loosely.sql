-- Whether `content` has the text, if only inside a longer word or number. CASE fixes the order, so
-- the exact test runs only on the few rows that pass a cheap one.
-- switches :regex :fold_ascii
{{match/nfc}} ~* :pattern -- if :regex
-- unless :regex
CASE WHEN
  true -- unless :byte_filters
  -- if :byte_filters
  {{match/lowered}} -- if :fold_ascii
  textsend(content) -- unless :fold_ascii
  LIKE ANY (CAST(:byte_filters AS bytea[]))
  OR CASE WHEN
    textsend(content) LIKE ANY (CAST(:odd_bytes AS bytea[])) -- if :odd_bytes
    true -- unless :odd_bytes
  THEN content COLLATE "C" ~ :odd ELSE false END
  -- end
THEN {{match/surely}} OR {{match/folded}} ~ :loose_pattern
  AND {{match/folded}} ~ :respelt_pattern -- if :respelt_pattern
ELSE false END
-- end
