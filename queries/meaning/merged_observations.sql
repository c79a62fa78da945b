-- What dedup has merged about one speaker in one session, nearest in time first. Copies are folded.
SELECT ids, workspace, observed, batch, content, created_at, times_derived,
       {{vector_of_observation}} AS vector
FROM (SELECT min(id) AS id, array_agg(id ORDER BY id COLLATE "C") AS ids, workspace, observed,
             batch, content, min(created_at) AS created_at,
             max(times_derived) AS times_derived
      FROM {{observations}} d
      WHERE observed = :observed AND session = :in_session AND times_derived > 1
        AND level = 'explicit'
      GROUP BY workspace, observed, batch, content
      ORDER BY abs(date_part('epoch', min(created_at) - :said_at)), 1 LIMIT :most) d
