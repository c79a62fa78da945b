"""One module per check, each with a CHECK that describes it and a find() that judges rows."""
