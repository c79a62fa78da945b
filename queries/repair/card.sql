-- One card's entries, as they are stored.
SELECT entries FROM {{cards}} c WHERE (observer, observed) = (:observer, :observed)
