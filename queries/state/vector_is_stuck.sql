-- Whether observation d will not get a vector by waiting. Honcho gives up after some hours of
-- attempts, and with pgvector alone it never makes one for an observation that lost its own.
(sync_state = 'failed'
 OR sync_state = 'pending'
    AND (sync_attempts > 0 AND created_at < CAST(:as_of AS timestamptz) - interval '4 hours'
         OR lacks_vector AND created_at < CAST(:as_of AS timestamptz) - interval '30 minutes')) IS TRUE
