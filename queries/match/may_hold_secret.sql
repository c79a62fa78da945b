-- Whether `content` passes the rough tests of text/credential_filters.py. Small regexes go first,
-- since Postgres builds a regex's states anew for each row.
-- switches :label
CASE WHEN
  textsend(content) LIKE ANY (CAST(:pieces AS bytea[])) -- if :pieces
  content COLLATE "C" ~ :value -- unless :pieces
THEN
  true -- unless :label
  content COLLATE "C" ~* :label -- if :label
  OR content COLLATE "C" ~ :switches AND content COLLATE "C" ~ :long_run -- if :long_run
ELSE false END
OR content COLLATE "C" ~* :password_label -- if :password_label
