-- The facts that still hold, less those that their page's own text has.
SELECT f.id, f.fact AS text, f.created_at
FROM {{schema}}.facts f
WHERE f.expired_at IS NULL
  AND NOT EXISTS (SELECT FROM {{gbrain/live_pages}} p
                  WHERE p.slug = f.entity_slug AND strpos(p.compiled_truth, f.fact) > 0)
