-- Whether `content` contains the text.
CASE WHEN {{match/loosely}} THEN {{match/whole}} ELSE false END
