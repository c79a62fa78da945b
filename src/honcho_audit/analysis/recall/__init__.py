"""Asking a running Honcho, and judging what it answers."""
