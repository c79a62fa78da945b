-- The bytes of `content`, with its ASCII letters in lower case.
textsend(lower(content COLLATE "C"))
