-- For `content` that matches loosely: whether a number in the text stands whole.
-- switches :whole_numbers
{{match/nfc}} COLLATE "C" ~ :pattern -- if :whole_numbers
true -- unless :whole_numbers
