"""What went into each stage and what came out, from the rows, the log and the transcripts."""
