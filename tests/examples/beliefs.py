"""Faults in what memory says, on a healthy pipeline."""
