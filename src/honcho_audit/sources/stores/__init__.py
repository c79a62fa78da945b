"""Other places where agents keep memory. One small reader per format, all read-only."""
