"""What Honcho's routes and SDK methods mean, in any language."""
