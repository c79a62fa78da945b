-- What follows the first letter of the label of `id`, as in analysis/review/entries.py.
left(encode(sha256(textsend(id)), 'hex'), 7)
