-- Live observations in scope.
SELECT * FROM {{observations}} d WHERE {{scope/holds_observation}}
