"""Answers as text. Nothing here can reach the database or decide an exit code."""
