-- Who said what in some messages.
SELECT id, peer, content FROM {{messages by key}} m WHERE id = ANY (CAST(:ids AS bigint[]))
