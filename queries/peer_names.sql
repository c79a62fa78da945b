-- Which workspaces have a peer of one of some names.
SELECT workspace, name FROM {{peers}} p WHERE name = ANY (CAST(:names AS text[]))
