-- The bit that stands for `id` in its word of a bitmap.
1::bigint << (id & 63)::int
