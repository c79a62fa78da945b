"""Sample data that tells the founding case."""
