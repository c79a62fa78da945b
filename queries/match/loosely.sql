-- Whether `content` has the text, if only inside a longer number. CASE fixes the order, so the
-- exact test runs only on the few rows that pass the cheap one.
-- switches :regex :fold_ascii
{{match/nfc}} ~* :pattern -- if :regex
-- unless :regex
CASE WHEN
  -- if :byte_patterns
  strpos(content, :hangul) > 0 OR -- if :hangul
  {{match/lowered}} -- if :fold_ascii
  textsend(content) -- unless :fold_ascii
  LIKE ANY (CAST(:byte_patterns AS bytea[]))
  -- end
  content COLLATE "C" ~ :rough_pattern -- unless :byte_patterns
THEN {{match/nfc}} COLLATE "C" ~ :loose_pattern
  AND {{match/nfc}} COLLATE "C" ~ :respelt_pattern -- if :respelt_pattern
ELSE false END
-- end
