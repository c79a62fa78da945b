-- Whether `content`, with its ASCII letters in lower case, fits one of the byte patterns in :hints.
textsend(lower(content COLLATE "C")) LIKE ANY (CAST(:hints AS bytea[]))
