-- The start of the newest messages, which shows how common a word is.
SELECT left(content, 2000) FROM {{messages}} m ORDER BY id DESC LIMIT :most
