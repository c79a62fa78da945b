"""Flags, environment and files, merged into one Settings value."""
