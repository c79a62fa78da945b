-- The timeline entries that are not just a copy of their page's own text.
SELECT p.slug, CAST(e.date AS date) AS day, concat_ws(' ', e.summary, nullif(e.detail, '')) AS text
FROM {{schema}}.timeline_entries e
JOIN {{gbrain/live_pages}} p ON p.id = e.page_id
WHERE (strpos(coalesce(p.timeline, ''), coalesce(e.summary, '')) = 0
       OR strpos(coalesce(p.timeline, ''), coalesce(e.detail, '')) = 0
       OR strpos(coalesce(p.timeline, ''), to_char(e.date, 'YYYY-MM-DD')) = 0)
  -- GBrain hides the entries of a deleted event. Older releases lack the column.
  AND (to_jsonb(e) ->> 'event_page_id' IS NULL
       OR to_jsonb(e) ->> 'event_page_id' IN (SELECT id::text FROM {{gbrain/live_pages}} live))
