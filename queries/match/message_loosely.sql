-- As match/loosely, with a condition that the trigram index of Honcho 3.3 and later can serve.
-- switches :fold_ascii
{{match/loosely}}
-- if trigrams.messages
-- if :trigram_patterns
AND content ILIKE ANY (CAST(:trigram_patterns AS text[])) -- if :fold_ascii
AND content LIKE ANY (CAST(:trigram_patterns AS text[])) -- unless :fold_ascii
-- end
-- end
