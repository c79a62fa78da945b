-- Fails on a bad regex even when no row would have been tested against it.
SELECT '' ~* :pattern
