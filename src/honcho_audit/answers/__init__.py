"""One module per command, which computes its frozen answer."""
