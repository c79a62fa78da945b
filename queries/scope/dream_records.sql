-- Dream records in scope. Notes and old cards are narrowed as cards are.
SELECT * FROM {{dream_records}} r
WHERE CASE kind WHEN 'observation' THEN {{scope/holds_observation}} ELSE {{scope/holds_card}} END
