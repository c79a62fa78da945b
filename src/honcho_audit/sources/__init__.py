"""What is read: the database, client files, other stores and Honcho's API."""
