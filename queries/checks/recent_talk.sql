-- The start of a peer's newest messages, which shows what script it writes in.
SELECT left(content, 300) FROM {{messages}} m WHERE peer = :speaker ORDER BY id DESC LIMIT :most
