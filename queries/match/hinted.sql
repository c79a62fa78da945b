-- Whether `content`, with its ASCII letters in lower case, fits one of the byte patterns. Each costs
-- a pass over the row, so two small regexes go first. Joined into one, they take four times as long.
CASE WHEN content COLLATE "C" ~* :label
       OR CASE WHEN textsend(content) LIKE ANY (CAST(:run_marks AS bytea[]))
               THEN content COLLATE "C" ~ :long_run END
     THEN {{match/lowered}} LIKE ANY (CAST(:hints AS bytea[])) END
