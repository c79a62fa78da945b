-- Each page's text, with the author that its front matter names.
-- switches :front_matter
SELECT slug, title, compiled_truth, timeline, updated_at,
       frontmatter ->> 'author' AS author, frontmatter::text AS front_matter -- if :front_matter
       NULL AS author, NULL AS front_matter -- unless :front_matter
FROM {{gbrain/live_pages}} p
ORDER BY id
