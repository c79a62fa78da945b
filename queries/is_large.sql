-- Whether the messages or the observations are more than :rows, or the messages more than :bytes.
SELECT EXISTS (SELECT FROM {{messages}} m OFFSET :rows)
    OR EXISTS (SELECT FROM {{all_observations}} d OFFSET :rows)
    OR (SELECT coalesce(sum(octet_length(content)), 0) > :bytes FROM {{messages}} m)
