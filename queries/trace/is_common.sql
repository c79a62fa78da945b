-- Whether a sample of the messages has the text so often that a scan beats the trigram index.
SELECT count(*) > 20 FROM (SELECT content FROM {{messages}} m LIMIT 1000) m WHERE {{match/loosely}}
