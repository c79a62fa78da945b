"""A read-only audit of Honcho's database. The command line is the only interface."""

__version__ = "0.2.0"
