"""Shell scripts, and the command lines of hooks."""
