-- Whether `content` passes the rough tests of text/credential_filters.py, the cheapest first.
-- switches :labels
CASE WHEN
  textsend(content) LIKE ANY (CAST(:pieces AS bytea[])) -- if :pieces
  -- unless :pieces
  content COLLATE "C" ~ :value OR {{match/lowered}} LIKE ANY (CAST(:plain_value_pieces AS bytea[]))
  -- end
THEN
  true -- unless :labels
  -- if :labels
  content COLLATE "C" ~* ANY (CAST(:labels AS text[]))
  OR CASE WHEN content COLLATE "C" ~ :switches THEN
    content COLLATE "C" ~ :long_run OR -- if :long_run
    content COLLATE "C" ~* ANY (CAST(:key_labels AS text[]))
  ELSE false END
  -- end
ELSE false END
-- if :plain_labels
OR content COLLATE "C" ~* ANY (CAST(:plain_labels AS text[]))
OR CASE WHEN {{match/lowered}} LIKE ANY (CAST(:slow_plain_pieces AS bytea[]))
THEN content COLLATE "C" ~* ANY (CAST(:slow_plain_labels AS text[])) ELSE false END
-- end
