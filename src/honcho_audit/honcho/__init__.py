"""Honcho's own rules, without I/O."""
