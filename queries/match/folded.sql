-- `content` as text/folding.py folds it. That is slow, so text that cannot change skips it.
CASE WHEN content COLLATE "C" ~ :changeable THEN
  replace(replace(normalize(
    regexp_replace(regexp_replace(content COLLATE "C", :invisible, '', 'g'),
                   :needs_separator, :separator, 'g'),
    NFKC), 'ß', 'ss'), 'ẞ', 'SS')
ELSE content END COLLATE "C"
