-- A fair sample of the observations, since their ids are random.
-- switches :vectors
SELECT left(content, 2000) AS content,
       {{vector_of_observation}} -- if :vectors
       NULL -- unless :vectors
       AS vector
FROM (SELECT id, content FROM {{observations}} d
      WHERE observed = :observed -- if :observed
      ORDER BY id LIMIT :most) d
