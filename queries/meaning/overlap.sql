-- The summed :weights of the :roots that `lowered` contains. It is spelt out, since a subquery
-- over the arrays would keep Postgres from scanning in parallel.
  CASE WHEN strpos(lowered, (CAST(:roots AS text[]))[1]) > 0
       THEN (CAST(:weights AS float8[]))[1] ELSE 0 END
+ CASE WHEN strpos(lowered, (CAST(:roots AS text[]))[2]) > 0
       THEN (CAST(:weights AS float8[]))[2] ELSE 0 END
+ CASE WHEN strpos(lowered, (CAST(:roots AS text[]))[3]) > 0
       THEN (CAST(:weights AS float8[]))[3] ELSE 0 END
+ CASE WHEN strpos(lowered, (CAST(:roots AS text[]))[4]) > 0
       THEN (CAST(:weights AS float8[]))[4] ELSE 0 END
+ CASE WHEN strpos(lowered, (CAST(:roots AS text[]))[5]) > 0
       THEN (CAST(:weights AS float8[]))[5] ELSE 0 END
+ CASE WHEN strpos(lowered, (CAST(:roots AS text[]))[6]) > 0
       THEN (CAST(:weights AS float8[]))[6] ELSE 0 END
+ CASE WHEN strpos(lowered, (CAST(:roots AS text[]))[7]) > 0
       THEN (CAST(:weights AS float8[]))[7] ELSE 0 END
+ CASE WHEN strpos(lowered, (CAST(:roots AS text[]))[8]) > 0
       THEN (CAST(:weights AS float8[]))[8] ELSE 0 END
+ CASE WHEN strpos(lowered, (CAST(:roots AS text[]))[9]) > 0
       THEN (CAST(:weights AS float8[]))[9] ELSE 0 END
+ CASE WHEN strpos(lowered, (CAST(:roots AS text[]))[10]) > 0
       THEN (CAST(:weights AS float8[]))[10] ELSE 0 END
+ CASE WHEN strpos(lowered, (CAST(:roots AS text[]))[11]) > 0
       THEN (CAST(:weights AS float8[]))[11] ELSE 0 END
+ CASE WHEN strpos(lowered, (CAST(:roots AS text[]))[12]) > 0
       THEN (CAST(:weights AS float8[]))[12] ELSE 0 END
