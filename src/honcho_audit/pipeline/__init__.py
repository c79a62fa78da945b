"""Measurements of the path from message to observation, shared by checks and screens."""
