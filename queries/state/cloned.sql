-- Whether message m was written together with its session, which is how Honcho clones one.
(m.workspace, m.session, m.created_at) IN (SELECT workspace, name, created_at FROM {{sessions}} s)
