-- The bytes of `content`, as the byte filters need them.
-- switches :fold_ascii
{{match/lowered}} -- if :fold_ascii
textsend(content) -- unless :fold_ascii
