"""Reading the files of Honcho's clients. They are only ever read as text."""
