"""Commands, their options and the one error boundary."""
