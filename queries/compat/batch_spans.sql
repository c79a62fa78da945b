-- The message ids in d.batch, as ranges. Only a JSON number sorts between two numbers, so the
-- casts are safe on odd rows. A range links only the observed peer's messages in d.session.
SELECT CASE WHEN first BETWEEN '0' AND '9e18' THEN first::bigint END AS first,
       CASE WHEN last BETWEEN '0' AND '9e18' THEN last::bigint END AS last
FROM (SELECT entry -> 0 AS first, entry -> -1 AS last
      FROM jsonb_array_elements(CASE jsonb_typeof(d.batch) WHEN 'array' THEN d.batch END) entry
) span
