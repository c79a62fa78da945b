"""The checks' pages, shipped inside the package as honcho_audit.check_pages."""
