-- What a --regex matched in `content`, for highlighting.
-- switches :regex
regexp_substr({{match/nfc}}, :pattern, 1, 1, 'i') -- if :regex
NULL::text -- unless :regex
