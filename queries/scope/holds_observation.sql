-- Whether an observation lies within -s, -p (as observer or observed), --since and --until.
{{scope/in_window}}
AND session = :session -- if :session
AND :peer IN (observer, observed) -- if :peer
