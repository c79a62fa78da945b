-- Whether the messages or the observations are more than :rows, or the messages more than :bytes.
SELECT (SELECT count(*) > :rows OR coalesce(sum(size), 0) > :bytes
        FROM (SELECT octet_length(content) AS size FROM {{messages}} m LIMIT :rows + 1) m)
    OR EXISTS (SELECT FROM {{all_observations}} d OFFSET :rows)
