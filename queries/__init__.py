"""The SQL files, shipped inside the package as honcho_audit.queries."""
