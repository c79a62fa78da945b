-- Whether `content`, with its ASCII letters in lower case, fits one of the byte patterns. Each
-- costs a pass over the row, so those with punctuation are tried only on rows that have some.
textsend(lower(content COLLATE "C")) LIKE ANY (CAST(:plain_hints AS bytea[]))
OR CASE WHEN textsend(content) LIKE ANY (CAST(:punctuation AS bytea[]))
        THEN textsend(lower(content COLLATE "C")) LIKE ANY (CAST(:punctuated_hints AS bytea[])) END
