"""Sentences that several screens, checks or JSON keys share. Each is made from plain data."""
