-- The messages with the most of some words, for their length.
SELECT id
FROM {{scope/messages}} m, lower(content COLLATE "C") AS lowered
ORDER BY {{meaning/overlap}} / (1 + 0.7 * octet_length(lowered) / :usual_length) DESC, id DESC
LIMIT :most
