-- The messages with the most of some words, for their length.
SELECT id
FROM (SELECT id, {{match/lowered}} AS lowered FROM {{scope/messages in full}} m OFFSET '0') m
ORDER BY {{meaning/overlap}} / (1 + 0.7 * octet_length(lowered) / :usual_length) DESC, id DESC
LIMIT :most
