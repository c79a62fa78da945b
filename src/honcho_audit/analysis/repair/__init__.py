"""What `audit plan` would change."""
