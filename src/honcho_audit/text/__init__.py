"""Matching, masking and wording of text."""
