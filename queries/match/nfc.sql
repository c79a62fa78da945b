-- `content` as NFC, for a --regex. Normalizing is slow, so text that cannot change skips it.
CASE WHEN content COLLATE "C" ~ :changeable THEN normalize(content, NFC) ELSE content END
