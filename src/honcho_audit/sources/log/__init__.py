"""Honcho's own log."""
