"""What is remembered about a peer: its observations and its cards."""
