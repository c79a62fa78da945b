"""What is remembered about a peer, and which of it is worth a person's look."""
