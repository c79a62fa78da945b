"""Following a text or a row through the stages of Honcho."""
