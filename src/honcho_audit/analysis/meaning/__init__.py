"""Likeness of reworded texts, from the words that survive and the vectors that Honcho stored.

All of it is a guess. No verdict, fate or exit code may rest on it.
"""
