-- `content` without what two statements of a changing value may differ in.
regexp_replace(regexp_replace(lower(content COLLATE "C"), :number, '0', 'g'),
               '[[:punct:][:space:]。]+', '', 'g')
