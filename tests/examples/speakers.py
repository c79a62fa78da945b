"""Faults in who is recorded as having spoken."""
