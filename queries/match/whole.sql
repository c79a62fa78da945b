-- For `content` that matches loosely: whether the text stands there as a whole word or number.
-- switches :whole_words
{{match/surely}} OR {{match/folded}} ~ :pattern -- if :whole_words
true -- unless :whole_words
