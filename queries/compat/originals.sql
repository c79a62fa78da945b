-- Live observations whose time says when they were learned: all but a scope's copies.
SELECT * FROM {{observations}} d WHERE is_original
