"""One module per --format, each with a render(). Every string is untrusted."""
