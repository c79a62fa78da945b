-- The plain ids in d.batch. For whole tables, where batch_spans would cost three times as much.
SELECT entry::bigint AS id
FROM jsonb_array_elements(CASE jsonb_typeof(d.batch) WHEN 'array' THEN d.batch END) entry
WHERE entry BETWEEN '0' AND '9e18'
