-- The summed :weights of the patterns in :roots that the bytes in `lowered` fit. It is spelt out, since
-- a subquery over the arrays would keep Postgres from scanning in parallel.
  CASE WHEN lowered LIKE (CAST(:roots AS bytea[]))[1] THEN (CAST(:weights AS float8[]))[1] ELSE 0 END
+ CASE WHEN lowered LIKE (CAST(:roots AS bytea[]))[2] THEN (CAST(:weights AS float8[]))[2] ELSE 0 END
+ CASE WHEN lowered LIKE (CAST(:roots AS bytea[]))[3] THEN (CAST(:weights AS float8[]))[3] ELSE 0 END
+ CASE WHEN lowered LIKE (CAST(:roots AS bytea[]))[4] THEN (CAST(:weights AS float8[]))[4] ELSE 0 END
+ CASE WHEN lowered LIKE (CAST(:roots AS bytea[]))[5] THEN (CAST(:weights AS float8[]))[5] ELSE 0 END
+ CASE WHEN lowered LIKE (CAST(:roots AS bytea[]))[6] THEN (CAST(:weights AS float8[]))[6] ELSE 0 END
+ CASE WHEN lowered LIKE (CAST(:roots AS bytea[]))[7] THEN (CAST(:weights AS float8[]))[7] ELSE 0 END
+ CASE WHEN lowered LIKE (CAST(:roots AS bytea[]))[8] THEN (CAST(:weights AS float8[]))[8] ELSE 0 END
+ CASE WHEN lowered LIKE (CAST(:roots AS bytea[]))[9] THEN (CAST(:weights AS float8[]))[9] ELSE 0 END
+ CASE WHEN lowered LIKE (CAST(:roots AS bytea[]))[10] THEN (CAST(:weights AS float8[]))[10] ELSE 0 END
+ CASE WHEN lowered LIKE (CAST(:roots AS bytea[]))[11] THEN (CAST(:weights AS float8[]))[11] ELSE 0 END
+ CASE WHEN lowered LIKE (CAST(:roots AS bytea[]))[12] THEN (CAST(:weights AS float8[]))[12] ELSE 0 END
