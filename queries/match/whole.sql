-- For `content` that matches loosely: whether a number in the text stands whole.
{{match/nfc}} COLLATE "C" ~ :pattern -- if :whole_numbers
true -- unless :whole_numbers
