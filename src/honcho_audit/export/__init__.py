"""Drawers as plain files."""
