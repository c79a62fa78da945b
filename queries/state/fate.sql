-- What became of a message: the one definition. Its evidence is these columns:
-- kept, removed: a live or a deleted observation of its own has the text;
-- pending, failed: its queue item; repeated: an earlier observation with the text was derived again;
-- linked: it has live observations at all; routed: someone observes it; reasoning: that is on;
-- unqueued: it has no queue item, and never had one; imported: its fate in unqueued_imports, or NULL.
CASE WHEN kept THEN 'derived'
     WHEN removed THEN 'deleted'
     WHEN pending THEN 'pending'
     WHEN failed THEN 'failed'
     WHEN routed AND repeated AND NOT unqueued AND imported IS NULL THEN 'merged'
     WHEN linked THEN 'unmatched'
     WHEN imported IS NOT NULL THEN imported
     WHEN routed AND unqueued THEN 'not_queued'
     WHEN routed THEN 'no_observation'
     WHEN reasoning THEN 'not_observed'
     ELSE 'reasoning_off' END
