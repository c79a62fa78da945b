"""One module per command, which words its answer."""
