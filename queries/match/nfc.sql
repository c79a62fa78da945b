-- `content` as NFC. Normalizing is slow, so text that cannot change skips it.
CASE WHEN content COLLATE "C" ~ :may_need_normalizing THEN normalize(content, NFC) ELSE content END
