-- Settings that end with the transaction, so a pooled connection is left as it was found.
SELECT set_config(name, setting, true)
FROM unnest(CAST(:names AS text[]), CAST(:settings AS text[])) AS wanted(name, setting)
