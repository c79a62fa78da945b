"""Comparing what was said in a transcript with what reached Honcho."""
