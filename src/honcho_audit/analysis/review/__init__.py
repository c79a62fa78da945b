"""The sheets that a person or a model judges, and what they have judged."""
