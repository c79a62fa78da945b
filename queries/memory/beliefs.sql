-- The explicit observations about one peer: those in scope, then the others, each newest first.
-- Copies are folded, but the second row with one text in a drawer is a repeat, and stays.
WITH recent AS MATERIALIZED (
  SELECT id, observer, observed, session, batch, content, created_at, sync_state,
         {{scope/holds_observation}} IS TRUE AS in_scope
  FROM {{observations}} d
  WHERE observed = :observed AND level = 'explicit'
  ORDER BY in_scope DESC, created_at DESC LIMIT 5 * :most
), folded AS (
  SELECT DISTINCT ON (content, nth) *, bool_or(in_scope) OVER (PARTITION BY content, nth) AS wanted
  FROM (SELECT id, observer = observed AS is_own, session, batch, content COLLATE "C", created_at,
               in_scope, row_number() OVER (PARTITION BY content COLLATE "C", observer COLLATE "C"
                                            ORDER BY created_at, id) AS nth
        FROM recent) d
  ORDER BY content, nth, is_own DESC, created_at, id COLLATE "C"
)
SELECT id, session, number AS batch, wanted AS in_scope, content, created_at, total,
       {{vector_of_observation}} AS vector,
       (SELECT count(*) FROM recent) = 5 * :most AS others_skipped
FROM (SELECT id, session, wanted, left(content, 2000) AS content, created_at,
             {{batch_start}} AS number, count(*) OVER () AS total
      FROM folded d ORDER BY wanted DESC, created_at DESC, id COLLATE "C" LIMIT :most) d
