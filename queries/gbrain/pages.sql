-- Each page's text, with the author that its front matter names.
-- switches :front_matter
SELECT slug, title, compiled_truth, timeline, updated_at,
       frontmatter ->> 'author' AS author -- if :front_matter
       NULL AS author -- unless :front_matter
FROM {{gbrain/live_pages}} p
ORDER BY id
