"""One module per check: a CHECK that describes it, and a find() that judges rows."""
